# A crate with a cooldown, which holds across every server.
name: "&eDaily crate"
icon: {x: 6, y: 1, item: BARREL, lore: ["&7Opens once in 20 hours."]}
noKeyMessage: You need a daily key.
rewardSlots: 11-15
cooldownSeconds: 72000

# A reward may have a weight of its own.
rewards:
  - {id: steak, rarity: Common, weight: 40, item: COOKED_BEEF, amount: 16}
  - {id: arrows, rarity: Common, weight: 30, item: ARROW, amount: 32}
  - {id: pearls, rarity: Rare, weight: 20, item: ENDER_PEARL, amount: 4}
  - id: vote-keys
    name: "&aThree vote keys"
    rarity: Rare
    weight: 10
    item: TRIPWIRE_HOOK
    grantItem: false
    action: [{keys: {crate: vote, amount: 3}}]
