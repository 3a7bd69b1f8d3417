material: ENCHANTED_BOOK
name: '&bBook of Protection'
lore:
  - '&7Take it to the enchanter.'
enchantments:
  - PROTECTION,1
itemType: custom
scalability: fixed
soulbound: false
