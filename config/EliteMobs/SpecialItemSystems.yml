# Enchanting. Chances are fractions from 0 to 1.

# A lucky ticket multiplies the chance of success by this.
luckyTicketMultiplier: 2.0
# Of the attempts that do not succeed, the share that destroys the item. A ticket halves it.
criticalFailureChanceV2: 0.01
# Of those that still remain, the share that becomes a boss fight.
challengeChance: 0.30
# The chance that losing that fight destroys the item.
criticalFailureChanceDuringChallengeChance: 0.10

# Tell the whole network about items whose levels add up to more than 10.
announceImportantEnchantments: true

# Special loot, rolled for each player who dealt a tenth of a boss's health.
dropSpecialLoot: true
bossChanceToDrop: 0.1
normalChanceToDrop: 0.01
enchantedBookWeightedDropChance:
  book_sharpness: 40
  book_protection: 40
  book_earthquake: 5
  book_mining: 5
  elite_lucky_ticket: 10
