material: NETHERITE_SCRAP
name: '&fHuge Scrap'
lore:
  - '&7Mends 500 durability at the repairman.'
consumable:
  type: repair_scrap
  tier: 5
itemType: unique
scalability: fixed
soulbound: false
