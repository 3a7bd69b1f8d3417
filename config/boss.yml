# Settings of the boss worker that EliteMobs does not have.

# No boss has more health. Set it to settings.attribute.maxHealth.max of your servers' spigot.yml.
maxHealth: 2048

# A server that sends nothing about an encounter for this long has left it.
serverLeaseSeconds: 30

# A regional or persistent boss that no server has loaded for this long is given up.
keepUnloadedDays: 30

# true: a death command for a damager is a delivery, and runs on whichever server that player is on.
# false: the boss's host runs it, even if the player is elsewhere.
deliverPlayerCommands: true
