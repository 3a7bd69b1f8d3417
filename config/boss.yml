# Settings of the boss worker that EliteMobs does not have.

# No boss has more health. Set it to settings.attribute.maxHealth.max of your servers' spigot.yml.
maxHealth: 2048

# A server that sends nothing about an encounter for this long has left it.
serverLeaseSeconds: 30

# A regional or persistent boss that no server has loaded for this long is given up.
keepUnloadedDays: 30

# false: the host runs the death commands that have $players in them.
# true: each goes through that player's mailbox, and runs on whichever server the player is on.
deliverPlayerCommands: false
