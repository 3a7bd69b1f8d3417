# The cluster's settings. A flag or a LOOTWORKS_ variable overrides a line here, and
# `lootworks config show` prints each value with its source. The values below are the defaults.
# A relative path starts at this folder.

#config-source: auto
#prefix: lootworks
#brokers: [127.0.0.1:9092]

# Workers do not start without a dice secret. Make one, and give every worker the same file:
#   (umask 077; echo "1 $(openssl rand -hex 32)" > dice)
dice:
  #file: dice
  #current: 1

redis:
  #address: 127.0.0.1:6379
  #timeout-ms: 2000
  # For example, an ACL user, Sentinel, and a server of its own for one worker:
  #   user: lootworks
  #   password-file: redis-password
  #   address: sentinel:lootworks
  #   sentinels: [redis-1:26379, redis-2:26379, redis-3:26379]
  #   workers: {fragments: "redis-4:6379"}

# Passed to librdkafka. For example, SASL over TLS:
#   security.protocol: SASL_SSL
#   ssl.ca.location: kafka-ca.pem
#   sasl.mechanism: PLAIN
#   sasl.username: lootworks
#   sasl.password.file: kafka-password
librdkafka:

# What `lootworks topics create` makes.
topics:
  #partitions: 4
  #results-partitions: 0
  #audit-partitions: 0
  #replication: 0
  #commands-retention-days: 14
  #results-retention-days: 14
  #audit-retention-days: 180

#batch-size: 5000
#cache-bytes: 20MiB
#static-member: off
#session-timeout-ms: 10000
#transaction-timeout-ms: 20000
#shutdown-timeout-ms: 25000
#connect-timeout-ms: 10000

desk:
  #listen: 127.0.0.1:8470
  #hosts: desk.example.com
  #proxies: 10.0.0.0/8
  #certificate-file: desk.pem
  #key-file: desk.key
  #tebex-secret-file: tebex-secret
  #public-odds: off

http:
  #listen: 127.0.0.1:0

log:
  #level: info
  #format: auto
