# Messages are MiniMessage. A list is several lines, and "" switches a message off.
menu:
  title: "Enchanter"
  item:
    - "<gray>Item"
    - "<gray>Click an Elite item in your inventory."
  book:
    - "<gray>Book"
    - "<gray>Click an enchanted book in your inventory."
  ticket:
    - "<gray>Lucky ticket"
    - "<gray>Optional. It raises the chance of success."
  incomplete: "<gray>Choose an item to see the price and the odds."
  refused:
    - "<red>This cannot be enchanted"
    - "<reason>"
  no-arena:
    - "<red>Not on this server"
    - "<gray>This could become a challenge, and there is no arena here."
    - "<dark_gray>Staff: set challenges.arenas in config.yml."
  needs-book: "<gray>Now choose a book"
  confirm: "<green>Enchant"
  too-dear: "<red>You cannot afford this"
  terms:
    - "<gray>Price: <white><price> <currency>"
    - "<gray>You have: <white><balance>"
    - "<green>Success: <success>%"
    - "<yellow>Challenge: <challenge>%"
    - "<gray>Failure: <failure>%"
    - "<red>Item destroyed: <critical>%"
outcome:
  success: "<green>Success! <item> is enchanted."
  failure: "<yellow>The enchantment failed. <item> comes back as it was."
  destroyed: "<red>Critical failure! <item> is destroyed."
  challenge:
    - "<gold>A challenge! Win the fight to enchant <item>."
    - "<gray>If you lose or leave, the chance that it is destroyed is <risk>%."
  aborted: "<yellow>The challenge was called off. All that you handed in comes back."
  funds: "<gray><message>"
challenge:
  queued: "<yellow>Every arena is in use. Your fight starts as soon as one is free."
  begun: "<gold>Defeat your opponent within <seconds> s."
  opponent: "<red>Keeper of the Book"
  fled: "<red>You left the arena."
  too-slow: "<red>Time is up."
coins:
  balance: "<gray><player> has <white><amount></white> <currency>."
  outside: "<gray>The server's economy plugin keeps the balance of <player>."
refusal:
  NOT_ENOUGH: "<red>There are not enough coins for that."
  PRICE_CHANGED: "<yellow>The price or the odds have changed. Look at them again before you confirm."
  CHALLENGE_OPEN: "<red>Finish your challenge first."
