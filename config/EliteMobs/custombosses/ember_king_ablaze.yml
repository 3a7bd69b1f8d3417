# Phase 2 of ember_king.yml. With no level and no song, it keeps those of phase 1.
entityType: BLAZE
name: $bossLevel &cThe Ember King, Ablaze
healthMultiplier: 12
damageMultiplier: 1.5
powers:
- attack_fireball.yml
- summonType: ONCE
  filename: cinder_imp.yml
  amount: 3
