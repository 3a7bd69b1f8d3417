# Messages are MiniMessage. A list is several lines, and "" switches a message off.
stations:
  title: "Elite items"
  enchant:
    - "<light_purple>Enchanter"
    - "<gray>Add a book's enchantments to an item."
  scrap:
    - "<gold>Scrapper"
    - "<gray>Turn Elite items into scrap."
  repair:
    - "<green>Repairman"
    - "<gray>Mend an Elite item with scrap."
  unbind:
    - "<aqua>Unbinder"
    - "<gray>Free an item from its owner."
bench:
  incomplete: "<gray>Click both items in your inventory."
scrap:
  title: "Scrapper"
  empty: "<gray>Click an Elite item in your inventory."
  nothing:
    - "<gray>Nothing to scrap yet"
    - "<gray>Chance of scrap for each item: <white><chance>%"
  confirm:
    - "<green>Scrap these items: <count>"
    - "<gray>Chance of scrap for each item: <white><chance>%"
    - "<red>Every item is used up."
  done: "<green>Scrapped. Successes: <successes>. Failures: <failures>."
  came-back: "<yellow><item> comes back: <reason>"
repair:
  title: "Repairman"
  item:
    - "<gray>Item"
    - "<gray>Click an Elite item in your inventory."
  consumable:
    - "<gray>Scrap"
    - "<gray>Click scrap in your inventory."
  confirm:
    - "<green>Repair"
    - "<gray>One scrap restores <white><amount></white> durability."
  wasteful:
    - "<gold>Repair"
    - "<red>This item is not damaged. The scrap would be wasted."
  unsuitable: "<red>Choose an Elite item that has durability, and scrap."
  done: "<green>Repaired <item> by <amount>."
unbind:
  title: "Unbinder"
  item:
    - "<gray>Item"
    - "<gray>Click an Elite item in your inventory."
  consumable:
    - "<gray>Scroll"
    - "<gray>Click an unbind scroll in your inventory."
  confirm:
    - "<green>Unbind"
    - "<gray>This uses one scroll."
  wasteful:
    - "<gold>Unbind"
    - "<red>This item is not bound. The scroll would be wasted."
  unsuitable: "<red>Choose an Elite item that has durability, and an unbind scroll."
  done: "<green>Unbound <item>."
soulbind:
  not-yours: "<red>That item is bound to another player."
  not-for-sale: "<red>A soulbound item cannot be traded."
item:
  sent: "<green>Sent <amount> x <item> to <player>."
refusal:
  NOT_ELITE: "<red>That is not an Elite item."
