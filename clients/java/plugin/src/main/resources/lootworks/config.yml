# Where the cluster's Kafka listens. Separate several brokers with commas.
brokers: 127.0.0.1:19092
# This server's name. No other server in the network may have it, and it must not change.
server-id: ""
# Servers that share players' inventories have the same realm.
realm: ""
