# A small boss whose level is given by whoever spawns it.
entityType: MAGMA_CUBE
name: $normalLevel &cCinder Imp
level: dynamic
healthMultiplier: 2
timeout: 5
uniqueLootList:
- elite_scrap_tiny.yml:0.5
- currencyAmount=25
