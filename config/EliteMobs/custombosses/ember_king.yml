# A boss in three phases. Phase 1 lists the others, and the last one has the loot.
entityType: PIGLIN_BRUTE
name: $bossLevel &6The Ember King
level: 20
healthMultiplier: 10
helmet: GOLDEN_HELMET
mainHand: GOLDEN_AXE
mountedEntity: HOGLIN
song: ember_march
timeout: 20
powers:
- attack_fire.yml
- summon:once:cinder_imp.yml
announcementPriority: 1
spawnMessage: '&6The Ember King has left his forge.'
escapeMessage: '&7The Ember King has gone back to his forge.'
phases:
- ember_king_ablaze.yml:0.60
- ember_king_ashen.yml:0.25
