material: PAPER
name: '&5Unbind Scroll'
lore:
  - '&7Frees one item from its owner.'
consumable:
  type: unbind
itemType: unique
scalability: fixed
soulbound: true
