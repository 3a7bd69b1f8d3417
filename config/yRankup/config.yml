# The two sections of yRankup's config.yml that Lootworks reads.
fragment:
  # The metadata key under which a mob-stack plugin keeps a stack's size. With '', mobs count as one.
  metadata: ySpawners-MobStacked
  # Whether a kill pays for the whole stack: while sneaking, and while standing.
  shift-unit: true
  no-shift-unit: false
  # With "single", true in those two settings pays for one mob and false for the stack.
  unit-means: stack
  # Whether a block that a player placed pays.
  pay-placed-blocks: false
  world-blacklist: [lobby]

# One bonus applies, in percent: the highest order among the player's permissions.
bonus:
  vip: {order: 1, permission: yrankup.vip, bonus: 10}
  mvp: {order: 2, permission: yrankup.mvp, bonus: 25}
