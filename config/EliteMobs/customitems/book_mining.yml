material: ENCHANTED_BOOK
name: '&5Book of Deep Mining'
lore:
  - '&7Take it to the enchanter.'
enchantments:
  - MENDING,1
  - elitemobs:drilling,1
itemType: unique
scalability: fixed
soulbound: false
