realms: [survival, skyblock]
separate: [fragments]
