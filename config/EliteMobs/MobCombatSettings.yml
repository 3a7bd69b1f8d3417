# When nobody fights a boss any more, it heals, returns to phase 1 and forgets its damagers.
regenerateCustomBossHealthOnCombatEnd: true
