# Settings of the enchant worker that EliteMobs does not have. Its odds and messages are in
# EliteMobs/SpecialItemSystems.yml.

# ledger: the cluster keeps every player's coins.
# outside: an economy plugin does. Prices are paid from staked money, and payouts are deliveries.
economy: ledger

# A challenge that its server has not renewed for this long is aborted, and everything is returned.
challengeTimeoutSeconds: 60
