# What "/lootworks bind" has bound, such as "block world 10 64 -3: crate open vote".
