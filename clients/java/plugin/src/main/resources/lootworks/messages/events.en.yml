# Messages are MiniMessage. A list is several lines, and "" switches a message off.
booster:
  running: "<gold><name>: <white>x<multiplier> <target></white> <scope>, for another <white><left></white>."
  coming: "<gray><name>: <white>x<multiplier> <target></white> <scope>, in <white><wait></white>, for <left>."
  ended: "<gray><name> has ended: x<multiplier> <target> <scope>."
  none: "<gray>No booster is running or planned."
  started: "<green>Started x<multiplier> <target> <scope>, for <left>. Its id is <white><id>"
  stopped: "<green>Ended x<multiplier> <target> <scope>."
  over-already: "<yellow>That booster has ended already."
  unnamed: "Booster"
  target:
    fragments: "fragments"
    coins: "coins"
    scrap: "scrap"
    rare: "weight of rare rewards"
    crate: "weight of rare rewards in <crate>"
  scope:
    network: "for everyone"
    realm: "in <realm>"
    player: "as a personal booster"
daily:
  ready: "<gold><name> is ready: <white><rewards></white>. Type /daily."
  claimed: "<green><name>, day <streak>: <white><rewards></white>. The next is in <wait>."
  wait: "<gray><name>: your streak is <streak>. In <white><wait></white> you can claim <white><rewards></white>."
  none: "<gray>There is no such daily reward for you here."
fairness:
  title: "<gold>Each day's rolls come from a key that is fixed beforehand. Click a code to copy it, and keep it."
  committed: "<gray><worker>, <day>: commitment <white><commitment>"
  revealed: "<gray><worker>, <day>: commitment <white><commitment></white>, key <white><key>"
