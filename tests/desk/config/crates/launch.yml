name: "&6Launch crate"
rewardSlots: 10-12
rewards:
  - {id: crown, item: GOLDEN_HELMET, weight: 1, globalWinLimit: 500}
  - {id: cape, item: ELYTRA, weight: 3, globalWinLimit: 2000}
