material: COPPER_INGOT
name: '&fSmall Scrap'
lore:
  - '&7Mends 200 durability at the repairman.'
consumable:
  type: repair_scrap
  tier: 2
itemType: unique
scalability: fixed
soulbound: false
