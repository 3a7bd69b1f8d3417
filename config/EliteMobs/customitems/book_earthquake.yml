material: ENCHANTED_BOOK
name: '&5Book of Earthquakes'
lore:
  - '&7Take it to the enchanter.'
enchantments:
  - elitemobs:earthquake,1
itemType: unique
scalability: fixed
soulbound: false
