material: DIAMOND_BOOTS
name: '&3Warden Boots'
lore:
  - '&7They make no sound.'
enchantments:
  - PROTECTION,4
  - FEATHER_FALLING,3
itemType: unique
