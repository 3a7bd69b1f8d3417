# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
booster:
  running: "<gold><name>: <white>x<multiplier> <target></white> <scope>, por mais <white><left></white>."
  coming: "<gray><name>: <white>x<multiplier> <target></white> <scope>, daqui a <white><wait></white>, por <left>."
  ended: "<gray><name> terminou: x<multiplier> <target> <scope>."
  none: "<gray>Nenhum booster está ativo ou agendado."
  started: "<green>Iniciado: x<multiplier> <target> <scope>, por <left>. O id é <white><id>"
  stopped: "<green>Encerrado: x<multiplier> <target> <scope>."
  over-already: "<yellow>Esse booster já terminou."
  unnamed: "Booster"
  target:
    fragments: "fragmentos"
    coins: "moedas"
    scrap: "sucata"
    rare: "peso das recompensas raras"
    crate: "peso das recompensas raras em <crate>"
  scope:
    network: "para todos"
    realm: "em <realm>"
    player: "como booster pessoal"
daily:
  ready: "<gold><name> está disponível: <white><rewards></white>. Digite /daily."
  claimed: "<green><name>, dia <streak>: <white><rewards></white>. A próxima vem em <wait>."
  wait: "<gray><name>: sua sequência é <streak>. Em <white><wait></white> você pode resgatar <white><rewards></white>."
  none: "<gray>Não há essa recompensa diária para você aqui."
fairness:
  title: "<gold>Os sorteios de cada dia vêm de uma chave fixada de antemão. Clique em um código para copiá-lo, e guarde-o."
  committed: "<gray><worker>, <day>: compromisso <white><commitment>"
  revealed: "<gray><worker>, <day>: compromisso <white><commitment></white>, chave <white><key>"
