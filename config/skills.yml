# Skills. A file of your own is laid over this one, so it needs only what it changes.
#
# A level costs BasePrice * MultiplyByLevel^(current level) XP points, rounded half up.
# A number under Settings, and CooldownSeconds, is one of:
#   10                                         the same at every level
#   {Base: 5, PerLevel: 2, Min: 0, Max: 32}    Base + PerLevel * level, within Min and Max
#   [1, 1, 2]                                  by level; the last serves all higher ones
#
# The numbers are SkillFusion 1.5.3's, but for those marked "ours", which it does not publish.
# The AppliesTo lists, the permissions, the icons and the texts are ours too.
# Any group or skill takes a DisplayName, and "Enabled: false".

Commands: [skill, s]
MenuCommands: [skills]

# With Permission: '', anyone may select the group.
Groups:
  Warrior:
    Description: Melee combat and defence
    Icon: IRON_SWORD
    Permission: lootworks.skills.warrior
  Miner:
    Description: Mining and what lies underground
    Icon: IRON_PICKAXE
    Permission: lootworks.skills.miner
  Healer:
    Description: Healing and support
    Icon: GOLDEN_APPLE
    Permission: lootworks.skills.healer
  Assassin:
    Description: Position, poison and speed
    Icon: ENDER_PEARL
    Permission: lootworks.skills.assassin
  Fisherman:
    Description: Faster fishing and better catches
    Icon: FISHING_ROD
    Permission: lootworks.skills.fisherman
  Farmer:
    Description: Crops, animals and yield
    Icon: WHEAT
    Permission: lootworks.skills.farmer
  Alchemist:
    Description: Brewing and getting more from potions
    Icon: BREWING_STAND
    Permission: lootworks.skills.alchemist

Skills:
  # Warrior
  BrutalStrength:
    DisplayName: Brutal Strength
    Description: '+{DamageBonusPercent}% melee damage.'
    Usage: Hit in melee.
    Icon: IRON_SWORD
    MaxLevel: 10
    BasePrice: 45
    MultiplyByLevel: 1.18
    Settings: {DamageBonusPercent: {PerLevel: 10}}
  BattleFury:
    Description: >-
      +{AttackSpeedBonusPercent}% attack speed for {DurationSeconds} s. Cooldown {CooldownSeconds}
      s.
    Usage: Make a kill.
    Icon: BLAZE_POWDER
    MaxLevel: 10
    BasePrice: 70
    MultiplyByLevel: 1.2
    CooldownSeconds: 30 # ours
    Settings:
      AttackSpeedBonusPercent: {PerLevel: 5, Max: 50}
      DurationSeconds: 10
  ShieldWall:
    Description: '{DamageReductionPercent}% less damage from entities.'
    Usage: Hold a shield in either hand.
    Icon: SHIELD
    MaxLevel: 10
    BasePrice: 80
    MultiplyByLevel: 1.2
    Settings: {DamageReductionPercent: {PerLevel: 5, Max: 75}}
  WarCry:
    Description: >-
      +{DamageBonusPercent}% damage for you and players near you, for {DurationSeconds} s. Cooldown
      {CooldownSeconds} s.
    Usage: '{Command}'
    Icon: GOAT_HORN
    MaxLevel: 10
    BasePrice: 100
    MultiplyByLevel: 1.22
    Aliases: [warcry]
    CooldownSeconds: 60 # ours
    Settings:
      DamageBonusPercent: {PerLevel: 5, Max: 50}
      DurationSeconds: 10
      RadiusBlocks: 10 # ours
  LastStand:
    Description: >-
      {DamageReductionPercent}% less damage for {DurationSeconds} s. Cooldown {CooldownSeconds} s.
    Usage: Take a hit that leaves you low on health.
    Icon: TOTEM_OF_UNDYING
    MaxLevel: 10
    BasePrice: 120
    MultiplyByLevel: 1.24
    CooldownSeconds: 120 # ours
    Settings:
      TriggerHealthPercent: 20
      DamageReductionPercent: {PerLevel: 5, Max: 50} # PerLevel is ours
      DurationSeconds: 10
  # Miner
  EfficientMining:
    Description: 'Haste {HasteLevel}.'
    Usage: Always on.
    Icon: GOLDEN_PICKAXE
    MaxLevel: 5
    BasePrice: 60
    MultiplyByLevel: 1.35
    Settings: {HasteLevel: {PerLevel: 1}}
  LuckyFind:
    Description: '{ChancePercent}% chance of extra drops.'
    Usage: Mine ore.
    Icon: EMERALD
    MaxLevel: 10
    BasePrice: 65
    MultiplyByLevel: 1.2
    AppliesTo: [COAL_ORE, DEEPSLATE_COAL_ORE, IRON_ORE, DEEPSLATE_IRON_ORE, COPPER_ORE,
      DEEPSLATE_COPPER_ORE, GOLD_ORE, DEEPSLATE_GOLD_ORE, REDSTONE_ORE, DEEPSLATE_REDSTONE_ORE,
      LAPIS_ORE, DEEPSLATE_LAPIS_ORE, DIAMOND_ORE, DEEPSLATE_DIAMOND_ORE, EMERALD_ORE,
      DEEPSLATE_EMERALD_ORE, NETHER_GOLD_ORE, NETHER_QUARTZ_ORE]
    Settings: {ChancePercent: {PerLevel: 2}}
  VeinMiner:
    Description: >-
      Mines up to {MaxBlocks} connected blocks of one ore. Cooldown {CooldownSeconds} s.
    Usage: Sneak as you break ore.
    Icon: DIAMOND_PICKAXE
    MaxLevel: 11
    BasePrice: 85
    MultiplyByLevel: 1.2
    AppliesTo: [COAL_ORE, DEEPSLATE_COAL_ORE, IRON_ORE, DEEPSLATE_IRON_ORE, COPPER_ORE,
      DEEPSLATE_COPPER_ORE, GOLD_ORE, DEEPSLATE_GOLD_ORE, REDSTONE_ORE, DEEPSLATE_REDSTONE_ORE,
      LAPIS_ORE, DEEPSLATE_LAPIS_ORE, DIAMOND_ORE, DEEPSLATE_DIAMOND_ORE, EMERALD_ORE,
      DEEPSLATE_EMERALD_ORE, NETHER_GOLD_ORE, NETHER_QUARTZ_ORE, ANCIENT_DEBRIS]
    CooldownSeconds: {Base: 65, PerLevel: -5, Min: 5} # ours
    Settings:
      MaxBlocks: 64
      SameChunkOnly: true
  StoneSkin:
    Description: '{DamageReductionPercent}% less damage from explosions.'
    Usage: Always on.
    Icon: OBSIDIAN
    MaxLevel: 15
    BasePrice: 80
    MultiplyByLevel: 1.16
    Settings: {DamageReductionPercent: {PerLevel: 5, Max: 75}}
  Geologist:
    Description: >-
      Lists the valuable ores within {RadiusBlocks} blocks. Cooldown {CooldownSeconds} s.
    Usage: '{Command}'
    Icon: SPYGLASS
    MaxLevel: 10
    BasePrice: 95
    MultiplyByLevel: 1.22
    Aliases: [geologist]
    AppliesTo: [GOLD_ORE, DEEPSLATE_GOLD_ORE, LAPIS_ORE, DEEPSLATE_LAPIS_ORE, DIAMOND_ORE,
      DEEPSLATE_DIAMOND_ORE, EMERALD_ORE, DEEPSLATE_EMERALD_ORE, ANCIENT_DEBRIS]
    CooldownSeconds: 60 # ours
    Settings:
      RadiusBlocks: {Base: 5, PerLevel: 2, Max: 32}
      LoadedChunksOnly: true
  # Healer
  Heal:
    Description: 'Restores {HealthPoints} health. Cooldown {CooldownSeconds} s.'
    Usage: '{Command} <player>'
    Icon: GLISTERING_MELON_SLICE
    MaxLevel: 10
    BasePrice: 55
    MultiplyByLevel: 1.18
    Aliases: [heal]
    CooldownSeconds: {Base: 63, PerLevel: -3, Min: 10} # ours
    Settings: {HealthPoints: {PerLevel: 2}}
  Regeneration:
    Description: >-
      Regeneration {RegenerationLevel} for {DurationSeconds} s. Cooldown {CooldownSeconds} s.
    Usage: '{Command}'
    Icon: GHAST_TEAR
    MaxLevel: 10
    BasePrice: 65
    MultiplyByLevel: 1.18
    Aliases: [regeneration]
    CooldownSeconds: {Base: 125, PerLevel: -5, Min: 30} # ours
    Settings:
      RegenerationLevel: 1
      DurationSeconds: {Base: 10, PerLevel: 2}
  Purify:
    Description: 'Removes harmful effects: up to {EffectsRemoved}. Cooldown {CooldownSeconds} s.'
    Usage: '{Command} <player>'
    Icon: MILK_BUCKET
    MaxLevel: 10
    BasePrice: 75
    MultiplyByLevel: 1.2
    Aliases: [purify]
    CooldownSeconds: {Base: 95, PerLevel: -5, Min: 15} # ours
    Settings: {EffectsRemoved: {PerLevel: 1}}
  Blessing:
    Description: >-
      +{ArmorBonusPercent}% armour for you and players near you, for {DurationSeconds} s. Cooldown
      {CooldownSeconds} s.
    Usage: '{Command}'
    Icon: GOLDEN_CHESTPLATE
    MaxLevel: 10
    BasePrice: 100
    MultiplyByLevel: 1.22
    Aliases: [blessing]
    CooldownSeconds: 120 # ours
    Settings:
      ArmorBonusPercent: {PerLevel: 5, Max: 50}
      DurationSeconds: {Base: 10, PerLevel: 2} # ours
      RadiusBlocks: 10 # ours
  Resurrection:
    Description: >-
      Respawns a dead player with {MaxHealthPercent}% health plus {HealthPoints}. Cooldown
      {CooldownSeconds} s.
    Usage: '{Command} <player>'
    Icon: NETHER_STAR
    MaxLevel: 10
    BasePrice: 140
    MultiplyByLevel: 1.25
    Aliases: [resurrection]
    CooldownSeconds: 600 # ours
    Settings:
      MaxHealthPercent: 50
      HealthPoints: {PerLevel: 1}
  # Assassin
  Backstab:
    Description: '+{DamageBonusPercent}% melee damage from behind.'
    Usage: Hit from behind.
    Icon: STONE_SWORD
    MaxLevel: 12
    BasePrice: 90
    MultiplyByLevel: 1.18
    Settings: {DamageBonusPercent: {PerLevel: 10, Max: 120}}
  CriticalStrike:
    Description: '{ChancePercent}% chance of {DamageMultiplier}x damage.'
    Usage: Hit in melee.
    Icon: FLINT
    MaxLevel: 12
    BasePrice: 110
    MultiplyByLevel: 1.2
    Settings:
      ChancePercent: {PerLevel: 2.5, Max: 50}
      DamageMultiplier: {Base: 1.5, PerLevel: 0.02}
  PoisonBlade:
    Description: '{ChancePercent}% chance of Poison {PoisonLevel} for {DurationSeconds} s.'
    Usage: Hit with a sword or an axe.
    Icon: SPIDER_EYE
    MaxLevel: 12
    BasePrice: 80
    MultiplyByLevel: 1.18
    AppliesTo: [WOODEN_SWORD, STONE_SWORD, COPPER_SWORD, IRON_SWORD, GOLDEN_SWORD, DIAMOND_SWORD,
      NETHERITE_SWORD, WOODEN_AXE, STONE_AXE, COPPER_AXE, IRON_AXE, GOLDEN_AXE, DIAMOND_AXE,
      NETHERITE_AXE]
    Settings:
      ChancePercent: {PerLevel: 3}
      DurationSeconds: {Base: 3, PerLevel: 0.5} # ours
      PoisonLevel: [1, 1, 1, 1, 1, 1, 1, 2] # ours
  ShadowStep:
    Description: >-
      Teleports you behind a target up to {RangeBlocks} blocks away. Cooldown {CooldownSeconds} s.
    Usage: 'Aim, then {Command}'
    Icon: ENDER_PEARL
    MaxLevel: 12
    BasePrice: 130
    MultiplyByLevel: 1.22
    Aliases: [shadowstep]
    CooldownSeconds: {Base: 47, PerLevel: -2, Min: 10} # ours
    Settings:
      RangeBlocks: 12
      InvisibilitySeconds: 2 # ours
      SpeedSeconds: 3 # ours
      SpeedLevel: 1 # ours
  Stealth:
    Description: >-
      Invisibility for {InvisibilitySeconds} s, until you attack or are hurt. Cooldown
      {CooldownSeconds} s.
    Usage: '{Command}'
    Icon: PHANTOM_MEMBRANE
    MaxLevel: 12
    BasePrice: 115
    MultiplyByLevel: 1.2
    Aliases: [stealth]
    CooldownSeconds: 90 # ours
    Settings:
      InvisibilitySeconds: {Base: 10, PerLevel: 2}
      SpeedSeconds: 5 # ours
      SpeedLevel: 1 # ours
      EndsOnAttack: true
      EndsOnDamage: true
  # Fisherman
  QuickCatch:
    Description: '{WaitReductionPercent}% less waiting for a bite.'
    Usage: Cast a line.
    Icon: FISHING_ROD
    MaxLevel: 10
    BasePrice: 35
    MultiplyByLevel: 1.16
    Settings:
      WaitReductionPercent: {PerLevel: 5}
      MinWaitTicks: 20 # ours
  TreasureHunter:
    Description: '{ChancePercent}% chance that a catch becomes treasure.'
    Usage: Catch a fish.
    Icon: CHEST
    MaxLevel: 10
    BasePrice: 60
    MultiplyByLevel: 1.18
    Settings: {ChancePercent: {PerLevel: 2}}
  LuckyCatch:
    Description: '{ChancePercent}% chance of a second copy of the catch.'
    Usage: Catch a fish.
    Icon: SALMON
    MaxLevel: 10
    BasePrice: 55
    MultiplyByLevel: 1.18
    Settings: {ChancePercent: {PerLevel: 4}}
  NetFishing:
    Description: 'Hauls in {Draws} catches at once. Cooldown {CooldownSeconds} s.'
    Usage: 'Cast a line, then {Command}'
    Icon: COBWEB
    MaxLevel: 10
    BasePrice: 90
    MultiplyByLevel: 1.2
    Aliases: [netfish]
    CooldownSeconds: 300
    Settings: {Draws: {Base: 1, PerLevel: 1}}
    # Ours: close to the game's own odds in open water, with fixed enchantments.
    Loot:
      - {Item: COD, Weight: 51}
      - {Item: SALMON, Weight: 21}
      - {Item: PUFFERFISH, Weight: 11}
      - {Item: TROPICAL_FISH, Weight: 2}
      - {Item: LILY_PAD, Weight: 2}
      - {Item: BONE, Weight: 2}
      - {Item: LEATHER, Weight: 2}
      - {Item: BOWL, Weight: 2}
      - {Item: STRING, Weight: 2}
      - {Item: NAME_TAG, Weight: 1}
      - {Item: SADDLE, Weight: 1}
      - {Item: NAUTILUS_SHELL, Weight: 1}
      - {Item: BOW, Weight: 1, Enchantments: {power: 3}}
      - {Item: FISHING_ROD, Weight: 1, Enchantments: {lure: 2}}
  DeepSeaAngler:
    Description: '{ChancePercent}% chance that a catch becomes treasure.'
    Usage: Fish in a deep ocean.
    Icon: HEART_OF_THE_SEA
    MaxLevel: 10
    BasePrice: 75
    MultiplyByLevel: 1.2
    AppliesTo: [DEEP_OCEAN, DEEP_COLD_OCEAN, DEEP_FROZEN_OCEAN, DEEP_LUKEWARM_OCEAN]
    Settings: {ChancePercent: {PerLevel: 5, Max: 50}}
  # Farmer
  GreenThumb:
    Description: 'Extra stages each time your crops grow: {ExtraStages}.'
    Usage: Plant a crop.
    Icon: WHEAT_SEEDS
    MaxLevel: 7
    BasePrice: 40
    MultiplyByLevel: 1.2
    AppliesTo: [WHEAT, CARROTS, POTATOES, BEETROOTS, NETHER_WART, COCOA]
    Settings: {ExtraStages: {PerLevel: 1}}
  BountifulHarvest:
    Description: '{ChancePercent}% chance of extra drops.'
    Usage: Harvest a mature crop.
    Icon: HAY_BLOCK
    MaxLevel: 10
    BasePrice: 50
    MultiplyByLevel: 1.18
    AppliesTo: [WHEAT, CARROTS, POTATOES, BEETROOTS, NETHER_WART, COCOA]
    Settings: {ChancePercent: {PerLevel: 5}}
  AnimalBreeder:
    Description: 'Young animals start {GrowthSeconds} s older.'
    Usage: Breed animals.
    Icon: EGG
    MaxLevel: 10
    BasePrice: 50
    MultiplyByLevel: 1.18
    Settings: {GrowthSeconds: {PerLevel: 30}}
  Rancher:
    Description: '{ExtraDropsPercent}% more drops on average.'
    Usage: Slaughter an animal.
    Icon: LEATHER
    MaxLevel: 10
    BasePrice: 60
    MultiplyByLevel: 1.2
    Settings: {ExtraDropsPercent: {PerLevel: 5}}
  Fertilizer:
    Description: 'Stages that one bone meal adds: {Stages}.'
    Usage: Right-click a crop with bone meal.
    Icon: BONE_MEAL
    MaxLevel: 7
    BasePrice: 70
    MultiplyByLevel: 1.25
    AppliesTo: [WHEAT, CARROTS, POTATOES, BEETROOTS, NETHER_WART, COCOA]
    Settings:
      Stages: {PerLevel: 1}
      BoneMealUsed: 1
  # Alchemist
  SplashExpert:
    Description: >-
      +{IntensityBonusPercent}% splash intensity, and clouds that are wider and last longer.
    Usage: Throw a potion.
    Icon: SPLASH_POTION
    MaxLevel: 10
    BasePrice: 80
    MultiplyByLevel: 1.2
    Settings:
      IntensityBonusPercent: {PerLevel: 5, Max: 50}
      CloudRadiusBonusPercent: {PerLevel: 5, Max: 50} # ours
      CloudDurationBonusPercent: {PerLevel: 5, Max: 50} # ours
      CloudMaxRadiusBlocks: 4.5
  EfficientBrewing:
    Description: 'Brewing takes {TimeReductionPercent}% less time.'
    Usage: Brew at your stand, and stay online.
    Icon: BREWING_STAND
    MaxLevel: 10
    BasePrice: 70
    MultiplyByLevel: 1.18
    Settings:
      TimeReductionPercent: {PerLevel: 6, Max: 60}
      MinBrewTicks: 100 # ours
  ReagentSaver:
    Description: '{ChancePercent}% chance to get an ingredient back.'
    Usage: Brew at your stand, and stay online.
    Icon: NETHER_WART
    MaxLevel: 10
    BasePrice: 75
    MultiplyByLevel: 1.2
    Settings: {ChancePercent: {PerLevel: 3, Max: 30}}
  PotionMastery:
    Description: >-
      Beneficial effects get +{AmplifierBonus} strength and +{DurationBonusPercent}% duration.
    Usage: Drink a potion.
    Icon: POTION
    MaxLevel: 4
    BasePrice: 160
    MultiplyByLevel: 1.35
    AppliesTo: [SPEED, STRENGTH, JUMP_BOOST, REGENERATION, RESISTANCE, FIRE_RESISTANCE,
      WATER_BREATHING, INVISIBILITY, NIGHT_VISION, SLOW_FALLING, LUCK]
    Settings:
      AmplifierBonus: [1, 1, 2]
      DurationBonusPercent: {PerLevel: 5, Max: 20} # PerLevel is ours
  DurationExtender:
    Description: >-
      Makes one potion last {DurationBonusPercent}% longer. Cooldown {CooldownSeconds} s.
    Usage: 'Hold a potion, then {Command}'
    Icon: CLOCK
    MaxLevel: 15
    BasePrice: 90
    MultiplyByLevel: 1.17
    Aliases: [extendduration]
    CooldownSeconds: 30 # ours
    Settings:
      DurationBonusPercent: {PerLevel: 10, Max: 150}
      MaxDurationSeconds: 1800
      IgnoreHarmful: true
      IgnoreInstant: true

# The menus' texts, with '&' colour codes. An empty one takes no line.
Menu:
  Title: Skills
  Summary: '&6Your skills'
  SummaryPrimary: '&7Primary: &f{Primary}'
  SummarySecondary: '&7Secondary: &f{Secondary}'
  SummaryXp: '&7XP points: &f{Xp}'
  FreeSlot: none
  Progress: '&7Levels: &f{Level}/{MaxLevel}'
  GroupTitle: '{Name}'
  GroupName: '&6{Name}'
  GroupDescription: '&7{Description}'
  Primary: '&aYour primary group'
  Secondary: '&aYour secondary group'
  Select: '&eLeft-click to select'
  Deselect: '&eLeft-click to deselect. You keep your levels, and get no XP back.'
  NoPermission: '&cYou may not select this group'
  NoFreeSlot: '&cDeselect another group first'
  Open: '&eRight-click to see its skills'
  SkillName: '&6{Name} &7{Level}/{MaxLevel}'
  Effect: '&7Now: &f{Effect}'
  NextEffect: '&7Next: &f{NextEffect}'
  Usage: '&7Use: &f{Usage}'
  Affordable: '&aLeft-click to upgrade for {Price} XP'
  TooExpensive: '&cCosts {Price} XP: {Missing} more than you have'
  Maxed: '&6Highest level'
  GroupInactive: '&cSelect {Group} to upgrade for {Price} XP'
  Back: '&eBack'
  Refresh: '&eRefresh'
  Close: '&cClose'
