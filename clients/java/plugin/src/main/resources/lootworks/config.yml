# Where the cluster's Kafka listens. Separate several brokers with commas.
brokers: 127.0.0.1:19092
# This server's name. No other server in the network may have it, and it must not change.
server-id: ""
# Servers that share players' inventories have the same realm.
realm: ""

# All that follows is optional, and shows the defaults. A change needs a restart.

# The cluster's prefix of topics.
#prefix: lootworks
# "en", "pt", or "auto" for the language of each player's client.
#language: auto
# How long the blocks of a player who keeps mining are counted before they are paid. 50 to 10000.
#block-window-ms: 4000
# Settings of Kafka's clients, such as those for TLS and SASL.
#kafka: {}

# Where enchanting challenges are fought. With no arena, the enchanter refuses what could become one.
#challenges:
#  arenas: []       # Centres, such as "world 1000 200 1000". Each takes one player at a time.
#  build: false     # true replaces the blocks around each centre with a closed box, before each fight.
#  radius: 12
#  opponent: WITHER_SKELETON
#  health: 200
#  seconds: 300

# Custom enchantments that another plugin on this server runs. EliteMobs is found by itself.
#providers: []

# Console commands for a reward's trigger, such as: fanfare: ["say {player} won"]
#triggers: {}
# Commands and triggers that may run a second time after a crash. Any other becomes a case for staff.
#harmless-commands: [say, me, broadcast, tellraw, title, playsound, particle]
#harmless-triggers: []

#bosses:
#  regional: false       # true starts the regional bosses of this server's worlds. They may replace blocks.
#  discord-command: ""   # Runs for announcements of priority 3, such as "discord broadcast %message%".
