# As mensagens usam MiniMessage. Uma lista dá várias linhas, e "" desliga a mensagem.
stations:
  title: "Itens Elite"
  enchant:
    - "<light_purple>Encantador"
    - "<gray>Passe os encantamentos de um livro a um item."
  scrap:
    - "<gold>Sucateiro"
    - "<gray>Transforme itens Elite em sucata."
  repair:
    - "<green>Reparador"
    - "<gray>Repare um item Elite com sucata."
  unbind:
    - "<aqua>Desvinculador"
    - "<gray>Liberte um item do seu dono."
bench:
  incomplete: "<gray>Clique nos dois itens no seu inventário."
scrap:
  title: "Sucateiro"
  empty: "<gray>Clique em um item Elite no seu inventário."
  nothing:
    - "<gray>Nada para sucatear ainda"
    - "<gray>Chance de sucata por item: <white><chance>%"
  confirm:
    - "<green>Sucatear estes itens: <count>"
    - "<gray>Chance de sucata por item: <white><chance>%"
    - "<red>Todos os itens são consumidos."
  done: "<green>Sucateado. Sucessos: <successes>. Falhas: <failures>."
  came-back: "<yellow><item> volta para você: <reason>"
repair:
  title: "Reparador"
  item:
    - "<gray>Item"
    - "<gray>Clique em um item Elite no seu inventário."
  consumable:
    - "<gray>Sucata"
    - "<gray>Clique na sucata no seu inventário."
  confirm:
    - "<green>Reparar"
    - "<gray>Uma sucata restaura <white><amount></white> de durabilidade."
  wasteful:
    - "<gold>Reparar"
    - "<red>Este item não tem danos. A sucata seria desperdiçada."
  unsuitable: "<red>Escolha um item Elite com durabilidade, e sucata."
  done: "<green><item> reparado em <amount>."
unbind:
  title: "Desvinculador"
  item:
    - "<gray>Item"
    - "<gray>Clique em um item Elite no seu inventário."
  consumable:
    - "<gray>Pergaminho"
    - "<gray>Clique em um pergaminho de desvinculação no seu inventário."
  confirm:
    - "<green>Desvincular"
    - "<gray>Isto gasta um pergaminho."
  wasteful:
    - "<gold>Desvincular"
    - "<red>Este item não está vinculado. O pergaminho seria desperdiçado."
  unsuitable: "<red>Escolha um item Elite com durabilidade, e um pergaminho de desvinculação."
  done: "<green><item> foi desvinculado."
soulbind:
  not-yours: "<red>Esse item está vinculado a outro jogador."
  not-for-sale: "<red>Um item vinculado não pode ser negociado."
item:
  sent: "<green>Enviado <amount> x <item> para <player>."
refusal:
  NOT_ELITE: "<red>Isso não é um item Elite."
  NO_DURABILITY: "<red>Esse item não tem durabilidade."
  NOT_OWNER: "<red>Isso está vinculado a outro jogador."
  SCRAP_UNAVAILABLE: "<red>Não há sucata configurada para o nível desse item."
  NOT_SCRAP: "<red>Isso não é sucata."
  NOT_A_SCROLL: "<red>Isso não é um pergaminho de desvinculação."
  UNKNOWN_ITEM: "<red>Nenhum item ativo tem esse nome."
  EMPTY_POOL: "<red>Não há item que esse jogador possa sortear."
