# Messages are MiniMessage. A list is several lines, and "" switches a message off.
earned: "<light_purple>+<amount> fragments <gray>(<balance>)"
earned-with-bonus: "<light_purple>+<amount> fragments <gold>+<bonus>% <gray>(<balance>)"
balance: "<gray><player> has <white><amount></white> fragments."
paid: "<green>You paid <amount> fragments to <player>. You have <balance> left."
received: "<green><player> paid you <amount> fragments."
top:
  title: "<light_purple>Most fragments"
  line: "<gray><place>. <white><player> <light_purple><amount>"
  empty: "<gray>Nobody is on this page."
  partial: "<gray>The list is being rebuilt, so some players are missing."
refusal:
  NOT_ENOUGH: "<red>There are not enough fragments for that."
  BAD_RECEIVER: "<red>You cannot pay yourself."
