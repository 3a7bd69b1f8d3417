# A crate with pity, a win limit and the card minigame.
name: "&5Relic crate"
icon: {x: 4, y: 1, item: ENDER_CHEST, lore: ["&7You have &f{keys}&7 keys."]}
noKeyMessage: You need a relic key. Vote crates sometimes hold one.
rewardSlots: 10-16, 19-25
guiLayout: FLEX
buttons:
  - {type: NAV_BACK, x: 0, y: 3}
  - {type: CRATE_OPEN, x: 4, y: 3, lore: ["&7A Legendary comes within &f{pity}&7 openings."]}
  - {type: FILL, item: PURPLE_STAINED_GLASS_PANE}
preview: {layout: FLEX}
minigame: {columns: 3, rows: 2}

rarities: {Rare: 30, Epic: 10, Legendary: 2}

# After 19 openings in a row with no Legendary, the next is one.
pity: {after: 19, rarities: [Legendary]}

rewards:
  - {id: emeralds, rarity: Rare, item: EMERALD, amount: 24}
  - {id: apples, rarity: Rare, item: GOLDEN_APPLE, amount: 4}
  - id: lessons
    name: "&a1,400 XP"
    rarity: Rare
    item: EXPERIENCE_BOTTLE
    grantItem: false
    action: [{xp: 1400}]
  - id: hoard
    name: "&65,000 coins"
    rarity: Epic
    item: GOLD_BLOCK
    grantItem: false
    action: [{coins: 5000}]
  - id: delver
    rarity: Epic
    item:
      material: DIAMOND_PICKAXE
      name: "&bDelver"
      enchantments: {efficiency: 5, unbreaking: 3}
  - {id: totem, rarity: Legendary, item: TOTEM_OF_UNDYING}
  - id: wings
    rarity: Legendary
    item: {material: ELYTRA, name: "&dRelic wings"}
    lore: ["&7Once for each player."]
    winLimit: 1
    action: [{command: "say {player} found the relic wings"}]
