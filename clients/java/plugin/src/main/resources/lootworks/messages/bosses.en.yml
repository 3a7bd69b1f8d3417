# Names, announcements and death messages come from each boss's own file.
command:
  spawned: "<green>The boss has spawned as <white><id>"
  joined: "<green>This server now takes part in <white><id>"
  killed: "<green>The boss is gone, with no loot: <white><id>"
  none: "<gray>There is no boss on this server."
  alive: "<white><id><gray>: <boss>, phase <phase> of <phases>, health <health> of <max>, host <host>"
  waiting: "<white><id><gray>: <boss>, waiting to respawn"
  bad-place: "<red><text> is not a place. Write it as world,0,64,0."
  no-world: "<red>This server has no world called <world>."
track:
  offer: "<yellow><underlined>Click here to track it."
  started: "<green>You are tracking the boss. Click again to stop."
  stopped: "<gray>You have stopped tracking the boss."
  none: "<red>That boss cannot be tracked."
  position: "<boss> <gray>is at <white><x> <y> <z> <gray>in <world>"
vote:
  open: "<yellow>Your group has won <white><item></white>. <underlined>Click here if you need it."
  counted: "<green>Your vote has been counted."
  won: "<white><player> <yellow>gets <white><item>"
refusal:
  NO_ENCOUNTER: "<red>No boss has that id."
  NOT_ALIVE: "<red>That boss is not alive."
  BAD_LEVEL: "<red>This boss has no level of its own. Give one after its name."
  PLACE_TAKEN: "<red>That regional boss already lives here."
