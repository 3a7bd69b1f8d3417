material: IRON_NUGGET
name: '&fTiny Scrap'
lore:
  - '&7Mends 100 durability at the repairman.'
consumable:
  type: repair_scrap
  tier: 1
itemType: unique
scalability: fixed
soulbound: false
