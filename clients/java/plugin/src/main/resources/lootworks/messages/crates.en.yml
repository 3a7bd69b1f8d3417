# Messages are MiniMessage. A list is several lines, and "" switches a message off.
keys:
  line: "<gray><crate>: <white><keys>"
  given: "<green>Keys for <crate> given to <player>: <amount>. That makes <keys>."
  removed: "<green>Keys for <crate> taken from <player>: <amount>. That leaves <keys>."
  received: "<green>You received keys for <crate>: <white><amount>"
  given-to-all: "<green>Keys for <crate> are on their way to everyone online: <amount> each."
  closes: "<gray>  Closes in <white><time>"
  opens: "<gray>  Closed. Opens in <white><time>"
  closed: "<gray>  Closed. Your keys are kept."
stock:
  line: "<gray><crate>, <reward>: <white><left></white> of <total> left"
  sold-out: "<gray><crate>, <reward>: <red>sold out"
  none: "<gray>No reward is limited."
opening:
  pick-a-card: "<gold>Pick a card."
  won: "<green>You won <white><reward></white>!"
  won-often: "<green>You won <white><reward></white> <times> times!"
  milestone: "<gold>Milestone reached: <openings> openings!"
  refunded: "<yellow>The opening ended before its reveal, so it used no key."
  no-key: "<red><message>"
  no-money: "<red>You cannot afford to open this crate."
  cooldown: "<red>You can open this crate again in <seconds> s."
preview:
  reward: "<white><reward> <gray>x<amount>"
  previous: "<yellow>Previous"
  next: "<yellow>Next"
  close: "<red>Close"
refusal:
  ALREADY_OPENING: "<red>You are already opening a crate."
  CRATE_BROKEN: "<red>This crate is not configured correctly."
  NO_OPENING: "<yellow>The opening ended before its reveal, so it used no key."
