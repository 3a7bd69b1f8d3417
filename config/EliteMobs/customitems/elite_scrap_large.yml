material: GOLD_INGOT
name: '&fLarge Scrap'
lore:
  - '&7Mends 400 durability at the repairman.'
consumable:
  type: repair_scrap
  tier: 4
itemType: unique
scalability: fixed
soulbound: false
