# Phase 2 of tide_warden.yml, which is fought in the room below.
entityType: ELDER_GUARDIAN
name: $minibossLevel &1The Warden of the Deep
healthMultiplier: 10
phaseSpawnLocation: same_as_boss,120.5,22,-64.5,0,0
powers:
- attack_vacuum.yml
onRemoveBlockStates:
- 0,0,6/minecraft:air
uniqueLootList:
- warden_boots.yml:0.3
- filename: elite_lucky_ticket.yml
  chance: 0.2
- currencyAmount=200
onSpawnCommands:
- say The tide rises.
