# Phase 3 of ember_king.yml.
entityType: WITHER_SKELETON
name: $bossLevel &8The Ashen King
healthMultiplier: 16
damageMultiplier: 2
mainHand: NETHERITE_SWORD
song: ember_dirge
powers:
- attack_wither.yml
announcementPriority: 1
deathMessages:
- '&6The Ember King has fallen to $players.'
- '&e$damager1name dealt the most: $damager1damage.'
escapeMessage: '&7The Ashen King has blown away.'
uniqueLootList:
- ember_blade.yml:0.25
- book_sharpness.yml:0.5
- currencyAmount=500
- material=BLAZE_ROD:amount=4:chance=0.75
onDeathCommands:
- say $damager1name has put out the Ember King.
