material: PAPER
name: '&6Lucky Ticket'
lore:
  - '&7Improves the odds of one enchantment.'
consumable:
  type: lucky_ticket
itemType: unique
scalability: fixed
soulbound: false
