# A plain crate. Its id is this file's name, and only `rewards` and `rewardSlots` are required.
name: "&aVote crate"
icon: {x: 2, y: 1, item: CHEST, lore: ["&7You have &f{keys}&7 keys."]}
noKeyMessage: You need a vote key. Vote for the network to get one.
rewardSlots: 10-16
frameItem: {material: GREEN_STAINED_GLASS_PANE, name: " "}
buttons:
  - {type: NAV_BACK, x: 0, y: 2}
  - {type: CRATE_OPEN, x: 4, y: 2, lore: ["&7You have &f{keys}&7 keys."]}
preview:
  hologramLines: ["&aVote crate", "&7Keys: &f{keys}", "&7Opened: &f{openings}"]

# Each reward weighs what its rarity weighs.
rarities: {Common: 70, Rare: 25, Epic: 5}

rewards:
  - {id: bread, rarity: Common, item: BREAD, amount: 8}
  - {id: torches, rarity: Common, item: TORCH, amount: 32}
  - {id: iron, rarity: Common, item: IRON_INGOT, amount: 12}
  - {id: diamonds, rarity: Rare, item: DIAMOND, amount: 3}
  # Without grantItem the item is only shown, and the action pays.
  - id: purse
    name: "&6500 coins"
    rarity: Rare
    item: GOLD_NUGGET
    grantItem: false
    action: [{coins: 500}]
  - id: shards
    name: "&d25 fragments"
    rarity: Rare
    item: AMETHYST_SHARD
    grantItem: false
    action: [{fragments: 25}]
  - id: relic-key
    name: "&5A relic key"
    rarity: Epic
    item: TRIPWIRE_HOOK
    grantItem: false
    action: [{keys: relic}]

milestones:
  - {openings: 10, action: [{coins: 250}]}
  - openings: 50
    action:
      - keys: {crate: relic, amount: 2}
      - command: "say {player} has opened fifty vote crates"
