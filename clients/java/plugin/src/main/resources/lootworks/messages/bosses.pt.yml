# Os nomes, os anúncios e as mensagens de morte vêm do arquivo de cada boss.
command:
  spawned: "<green>O boss surgiu como <white><id>"
  joined: "<green>Este servidor agora participa de <white><id>"
  killed: "<green>O boss foi removido, sem recompensas: <white><id>"
  none: "<gray>Não há nenhum boss neste servidor."
  alive: "<white><id><gray>: <boss>, fase <phase> de <phases>, vida <health> de <max>, anfitrião <host>"
  waiting: "<white><id><gray>: <boss>, aguardando para reaparecer"
  bad-place: "<red><text> não é um local. Escreva como world,0,64,0."
  no-world: "<red>Este servidor não tem um mundo chamado <world>."
track:
  offer: "<yellow><underlined>Clique aqui para rastreá-lo."
  started: "<green>Você está rastreando o boss. Clique de novo para parar."
  stopped: "<gray>Você parou de rastrear o boss."
  none: "<red>Esse boss não pode ser rastreado."
  position: "<boss> <gray>está em <white><x> <y> <z> <gray>no mundo <world>"
vote:
  open: "<yellow>Seu grupo ganhou <white><item></white>. <underlined>Clique aqui se precisar."
  counted: "<green>Seu voto foi contado."
  won: "<white><player> <yellow>fica com <white><item>"
refusal:
  NO_ENCOUNTER: "<red>Nenhum boss tem esse id."
  NOT_ALIVE: "<red>Esse boss não está vivo."
  BAD_LEVEL: "<red>Este boss não tem nível próprio. Informe um depois do nome."
  PLACE_TAKEN: "<red>Esse boss regional já vive aqui."
