material: ENCHANTED_BOOK
name: '&bBook of Sharpness'
lore:
  - '&7Take it to the enchanter.'
enchantments:
  - SHARPNESS,1
itemType: custom
scalability: fixed
soulbound: false
