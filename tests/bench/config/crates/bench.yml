# Every reward is an item, so each opening ends in exactly one delivery.
rewardSlots: 10-16
maxOpenAtOnce: 1
rarities: {Common: 70, Rare: 25, Epic: 5}
rewards:
  - {id: bread, rarity: Common, item: BREAD, amount: 8}
  - {id: torches, rarity: Common, item: TORCH, amount: 32}
  - {id: iron, rarity: Common, item: IRON_INGOT, amount: 12}
  - {id: diamonds, rarity: Rare, item: DIAMOND, amount: 3}
  - {id: emeralds, rarity: Rare, item: EMERALD, amount: 6}
  - {id: elytra, rarity: Epic, item: ELYTRA}
