# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
earned: "<light_purple>+<amount> fragmentos <gray>(<balance>)"
earned-with-bonus: "<light_purple>+<amount> fragmentos <gold>+<bonus>% <gray>(<balance>)"
balance: "<gray><player> tem <white><amount></white> fragmentos."
paid: "<green>Você pagou <amount> fragmentos a <player>. Restam <balance>."
received: "<green><player> pagou <amount> fragmentos a você."
top:
  title: "<light_purple>Mais fragmentos"
  line: "<gray><place>. <white><player> <light_purple><amount>"
  empty: "<gray>Não há ninguém nesta página."
  partial: "<gray>A lista está sendo refeita, então faltam alguns jogadores."
refusal:
  NOT_ENOUGH: "<red>Não há fragmentos suficientes para isso."
  BAD_RECEIVER: "<red>Você não pode pagar a si mesmo."
