name: Lootworks
version: "${project.version}"
main: lootworks.paper.LootworksPaper
description: Crates, enchanting, the workshop, bosses, fragments and skills, decided by a Lootworks cluster.
api-version: "26.1.2"
folia-supported: true
# These load first, so the bridges find them, and a command that one of them has stays with it.
softdepend: [EliteMobs, HuskSync, LuckPerms, MiniPlaceholders, PlaceholderAPI, Typewriter, Vault, yRankup]
