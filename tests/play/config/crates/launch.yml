# Added to the default config for the scenarios of live events.
name: Launch crate
closesAt: 2999-01-01T00:00Z
permission: play.launch
openCost: {coins: 100}
rewardSlots: 10
rewards:
  - {id: crown, item: GOLDEN_HELMET, globalWinLimit: 1, announce: true}
