# A regional boss. It stays near its home, floods its hall, and respawns half an hour after it dies.
entityType: DROWNED
name: $minibossLevel &3The Tide Warden
level: 15
healthMultiplier: 8
mainHand: TRIDENT
isRegionalBoss: true
spawnLocations:
- world,120.5,40,-64.5,0,0
leashRadius: 24
spawnCooldown: 30
powers:
- attack_push.yml
onSpawnBlockStates:
- 0,0,6/minecraft:iron_bars
onRemoveBlockStates:
- 0,0,6/minecraft:water
phases:
- tide_warden_deep.yml:0.5
