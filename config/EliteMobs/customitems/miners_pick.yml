material: DIAMOND_PICKAXE
name: '&aPick of the Old Shaft'
lore:
  - '&7Worn smooth by many hands.'
enchantments:
  - EFFICIENCY,4
  - UNBREAKING,2
itemType: custom
