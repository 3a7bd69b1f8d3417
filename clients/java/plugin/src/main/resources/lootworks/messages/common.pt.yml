# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
cluster:
  unreachable: "<red>Isto está indisponível no momento. Nada foi tirado de você."
  slow: "<yellow>Está demorando mais que o normal. O pedido está registrado e será concluído."
player:
  loading: "<yellow>Seu inventário ainda está carregando."
  too-fast: "<red>Mais devagar."
command:
  usage: "<gray>/<usage>"
  no-permission: "<red>Você não pode usar este comando."
  players-only: "<red>Só um jogador pode fazer isso. Indique um, se o comando aceitar."
  bad-number: "<red><text> não é uma quantidade que este comando aceite."
case:
  opened: "<yellow>A equipe precisa analisar isto. Informe esta referência: <white><id>"
refusal:
  other: "<red><reason>"
