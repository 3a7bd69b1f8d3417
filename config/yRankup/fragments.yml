# What pays fragments. A chance is a percentage, and an amount may have decimals.
blocks:
  stone: {material: STONE, chance: 25, amount: 1}
  deepslate: {material: DEEPSLATE, chance: 25, amount: 1.5}
  oak_log: {material: OAK_LOG, chance: 50, amount: 2}
  coal_ore: {material: COAL_ORE, chance: 100, amount: 5}
  iron_ore: {material: IRON_ORE, chance: 100, amount: 12}
  diamond_ore: {material: DIAMOND_ORE, chance: 100, amount: 80}

entities:
  pig: {entity: PIG, chance: 50, amount: 4}
  zombie: {entity: ZOMBIE, chance: 100, amount: 8}
  skeleton: {entity: SKELETON, chance: 100, amount: 8}
  enderman: {entity: ENDERMAN, chance: 75, amount: 30}
  wither: {entity: WITHER, chance: 100, amount: 1500}
