# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
cluster:
  unreachable: "<red>Isto está indisponível no momento. Nada foi tirado de você."
  away: "<yellow>Caixas, encantamentos e recompensas estão indisponíveis no momento. O que é seu está seguro."
  slow: "<yellow>Está demorando mais que o normal. O pedido está registrado e será concluído."
player:
  loading: "<yellow>Seu inventário ainda está carregando."
  too-fast: "<red>Mais devagar."
command:
  usage: "<gray>/<usage>"
  no-permission: "<red>Você não pode usar este comando."
  players-only: "<red>Só um jogador pode fazer isso. Indique um, se o comando aceitar."
  console-only: "<red>Só o console pode fazer isso."
  bad-number: "<red><text> não é uma quantidade que este comando aceite."
  ambiguous-number: "<red><text> pode ser lido de duas formas. Escreva milhares sem separador, ou acrescente um 0 aos decimais."
  bad-target: "<red>Um booster multiplica fragments, coins, scrap ou rare, e não <text>."
  no-player: "<red>Nenhum jogador corresponde a <text>."
menu:
  waiting: "<yellow>Um momento..."
mailbox:
  empty: "<gray>Nada está esperando por você."
  waiting: "<gray>Entregas à sua espera: <white><count></white>, sendo <white><elsewhere></white> em outros servidores."
  no-room: "<yellow>Seu inventário está cheio. Abra espaço para receber o que está guardado. Itens: <white><count>"
case:
  opened: "<yellow>A equipe precisa analisar isto. Informe esta referência: <white><id>"
  open: "<yellow>Algo seu aguarda a equipe. Informe esta referência: <white><id>"
item:
  level: "<gray>Nível <white><level>"
  enchantment: "<light_purple><name> <level>"
  bound: "<gold>Vinculado"
  bound-to: "<gold>Vinculado a <player>"
bind:
  click: "<gray>Agora clique com o botão direito no bloco ou no NPC."
  done: "<green>Um clique direito nele agora executa: <white><action>"
  removed: "<green>Ele não executa mais nenhuma ação."
  unknown: "<red>Uma ação começa com um destes: <text>"
  empty-hand: "<red>Segure o item na mão principal."
  not-saved: "<red>Não foi possível gravar bindings.yml, então isto só vale até reiniciar. Veja o log."
admin:
  connected: "<green>Conectado ao cluster."
  problem: "<red><problem>"
  status: "<gray>Servidor <white><server></white>. Comandos em espera: <white><waiting></white>. Eventos descartados: <white><dropped></white>."
  reloaded:
    - "<green>As mensagens foram relidas, e as configurações pedidas ao cluster."
    - "<gray>Para aplicar mudanças nos arquivos do cluster, execute 'lootworks reload' lá."
  reload-failed: "<red>Um arquivo de mensagens tem erro, então valem os padrões. O log diz qual."
refusal:
  other: "<red><reason>"
  TIMED_OUT: "<red>Não houve resposta. Nada foi tirado de você. Tente de novo em instantes."
  QUEUE_FULL: "<red>A rede está ocupada demais. Nada foi tirado de você."
  NO_WORKER: "<red>Esta rede não oferece isso."
  CLOSED: "<red>O servidor está parando. Nada foi tirado de você."
  STOPPED: "<yellow>O servidor está parando. Isto será concluído quando ele voltar."
  STAKE_NOT_TAKEN: "<red>Você não tem mais tudo o que é preciso. Nada foi tirado de você."
  STAKE_SAVE_UNKNOWN: "<yellow>Não foi possível salvar seu inventário. O que você entregou será conferido na próxima vez que entrar."
  PAUSED: "<red>A equipe pausou isto por enquanto."
  BAD_CONFIG: "<red>Isto não está configurado corretamente. Avise a equipe."
  BAD_AMOUNT: "<red>Essa quantidade não é válida."
  OVERFLOW: "<red>O saldo ficaria grande demais."
  AMBIGUOUS_NAME: "<red>Vários jogadores têm esse nome. Escreva-o com as maiúsculas exatas."
