# Messages are MiniMessage. A list is several lines, and "" switches a message off.
cluster:
  unreachable: "<red>This is unavailable for the moment. Nothing was taken from you."
  slow: "<yellow>This is taking longer than usual. It is on record, and will be finished."
player:
  loading: "<yellow>Your inventory is still loading."
  too-fast: "<red>Slow down."
command:
  usage: "<gray>/<usage>"
  no-permission: "<red>You may not use this command."
  players-only: "<red>Only a player can do that. Name one, if the command takes a player."
  bad-number: "<red><text> is not an amount that this command takes."
case:
  opened: "<yellow>Staff must look at this. Give them this reference: <white><id>"
refusal:
  other: "<red><reason>"
