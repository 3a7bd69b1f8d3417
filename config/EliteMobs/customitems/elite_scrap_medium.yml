material: IRON_INGOT
name: '&fMedium Scrap'
lore:
  - '&7Mends 300 durability at the repairman.'
consumable:
  type: repair_scrap
  tier: 3
itemType: unique
scalability: fixed
soulbound: false
