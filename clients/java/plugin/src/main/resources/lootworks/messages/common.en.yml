# Messages are MiniMessage. A list is several lines, and "" switches a message off.
cluster:
  unreachable: "<red>This is unavailable for the moment. Nothing was taken from you."
  away: "<yellow>Crates, enchanting and rewards are unavailable for the moment. What you own is safe."
  slow: "<yellow>This is taking longer than usual. It is on record, and will be finished."
player:
  loading: "<yellow>Your inventory is still loading."
  too-fast: "<red>Slow down."
command:
  usage: "<gray>/<usage>"
  no-permission: "<red>You may not use this command."
  players-only: "<red>Only a player can do that. Name one, if the command takes a player."
  console-only: "<red>Only the console can do that."
  bad-number: "<red><text> is not an amount that this command takes."
  ambiguous-number: "<red><text> can be read in two ways. Write thousands with no separator, or add a 0 to the decimals."
  bad-target: "<red>A booster multiplies fragments, coins, scrap or rare, and not <text>."
  no-player: "<red>No player matches <text>."
menu:
  waiting: "<yellow>One moment..."
mailbox:
  empty: "<gray>Nothing is waiting for you."
  waiting: "<gray>Deliveries waiting for you: <white><count></white>, of which <white><elsewhere></white> on other servers."
  no-room: "<yellow>Your inventory is full. Make room, and what is kept for you arrives. Items: <white><count>"
case:
  opened: "<yellow>Staff must look at this. Give them this reference: <white><id>"
  open: "<yellow>Something of yours is waiting for staff. Give them this reference: <white><id>"
item:
  level: "<gray>Level <white><level>"
  enchantment: "<light_purple><name> <level>"
  bound: "<gold>Soulbound"
  bound-to: "<gold>Soulbound to <player>"
bind:
  click: "<gray>Now right-click the block or the NPC."
  done: "<green>A right click on it now runs: <white><action>"
  removed: "<green>It no longer runs an action."
  unknown: "<red>An action starts with one of these: <text>"
  empty-hand: "<red>Hold the item in your main hand."
  not-saved: "<red>bindings.yml could not be written, so this lasts only until a restart. See the log."
admin:
  connected: "<green>Connected to the cluster."
  problem: "<red><problem>"
  status: "<gray>Server <white><server></white>. Commands waiting: <white><waiting></white>. World events dropped: <white><dropped></white>."
  reloaded:
    - "<green>Read the messages again, and asked the cluster for its settings."
    - "<gray>To apply a change of the cluster's own files, run 'lootworks reload' there."
  reload-failed: "<red>A file of messages is broken, so its defaults apply. The log names it."
refusal:
  other: "<red><reason>"
  TIMED_OUT: "<red>No answer came. Nothing was taken from you. Try again in a moment."
  QUEUE_FULL: "<red>The network is too busy. Nothing was taken from you."
  NO_WORKER: "<red>This network does not offer that."
  CLOSED: "<red>The server is stopping. Nothing was taken from you."
  STOPPED: "<yellow>The server is stopping. This will be finished when it is back."
  STAKE_NOT_TAKEN: "<red>You no longer have all that this needs. Nothing was taken from you."
  STAKE_SAVE_UNKNOWN: "<yellow>Your inventory could not be saved. What you handed in is checked when you next join."
  PAUSED: "<red>Staff have paused this for now."
  BAD_CONFIG: "<red>This is not set up correctly. Please tell staff."
