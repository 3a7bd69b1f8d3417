# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
menu:
  title: "Encantador"
  item:
    - "<gray>Item"
    - "<gray>Clique em um item Elite no seu inventário."
  book:
    - "<gray>Livro"
    - "<gray>Clique em um livro encantado no seu inventário."
  ticket:
    - "<gray>Lucky Ticket"
    - "<gray>Opcional. Aumenta a chance de sucesso."
  incomplete: "<gray>Escolha um item para ver o preço e as chances."
  refused:
    - "<red>Não é possível encantar"
    - "<reason>"
  no-arena:
    - "<red>Não neste servidor"
    - "<gray>Isto pode virar um desafio, e aqui não há arena."
    - "<dark_gray>Equipe: defina challenges.arenas no config.yml."
  needs-book: "<gray>Agora escolha um livro"
  confirm: "<green>Encantar"
  too-dear: "<red>Você não pode pagar"
  terms:
    - "<gray>Preço: <white><price> <currency>"
    - "<gray>Você tem: <white><balance>"
    - "<green>Sucesso: <success>%"
    - "<yellow>Desafio: <challenge>%"
    - "<gray>Falha: <failure>%"
    - "<red>Item destruído: <critical>%"
outcome:
  success: "<green>Sucesso! <item> foi encantado."
  failure: "<yellow>O encantamento falhou. <item> volta como estava."
  destroyed: "<red>Falha crítica! <item> foi destruído."
  challenge:
    - "<gold>Um desafio! Vença a luta para encantar <item>."
    - "<gray>Se perder ou sair, a chance de ele ser destruído é de <risk>%."
  aborted: "<yellow>O desafio foi cancelado. Tudo o que você entregou volta."
  funds: "<gray><message>"
challenge:
  queued: "<yellow>Todas as arenas estão ocupadas. Sua luta começa assim que uma ficar livre."
  begun: "<gold>Derrote seu oponente em <seconds> s."
  opponent: "<red>Guardião do Livro"
  fled: "<red>Você saiu da arena."
  too-slow: "<red>O tempo acabou."
coins:
  balance: "<gray><player> tem <white><amount></white> <currency>."
  outside: "<gray>O plugin de economia do servidor guarda o saldo de <player>."
refusal:
  NOT_ENOUGH: "<red>Não há moedas suficientes para isso."
  PRICE_CHANGED: "<yellow>O preço ou as chances mudaram. Confira antes de confirmar."
  CHALLENGE_OPEN: "<red>Termine seu desafio primeiro."
  NOT_ENCHANTABLE: "<red>Só um item Elite pode ser encantado."
  NOT_A_BOOK: "<red>Isso não é um livro encantado."
  EMPTY_BOOK: "<red>O livro não tem encantamentos."
  NOT_A_TICKET: "<red>Isso não é um Lucky Ticket."
  BAD_ENCHANTMENTS: "<red>Os encantamentos desse item não são válidos."
  UNKNOWN_ENCHANTMENT: "<red>Um dos encantamentos é desconhecido."
  ENCHANTMENT_DISABLED: "<red>Um dos encantamentos está desativado."
  LEVEL_CAP: "<red>O resultado passaria do nível máximo."
  NO_PROVIDER: "<red>Este servidor não executa um dos efeitos."
  INCOMPATIBLE: "<red>Um dos encantamentos não serve neste item."
  CONFLICT: "<red>Dois dos encantamentos são incompatíveis."
  PRICE_LIMIT: "<red>Este item já tem encantamentos demais."
  OUTSIDE_ECONOMY: "<red>As moedas ficam no plugin de economia do servidor."
