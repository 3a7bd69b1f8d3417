# A cluster on one machine, with one broker and no authentication. From this folder:
#   docker compose up --build --detach --scale crates=3
#   docker compose run --rm cli status
#   docker compose run --rm cli config push /etc/lootworks
# Game servers on the host reach Kafka at 127.0.0.1:9092. CONFIG=/a/folder chooses the config.
# The desk is at http://127.0.0.1:8470.
#
# No worker has a fixed name or a published port, so each of them scales.

x-lootworks: &lootworks
  image: lootworks
  read_only: true
  cap_drop: [ALL]
  environment: &settings
    LOOTWORKS_BROKERS: kafka:19092
    LOOTWORKS_REDIS_ADDRESS: redis:6379
    LOOTWORKS_DICE_FILE: /var/lib/lootworks/dice
  volumes:
    - dice:/var/lib/lootworks
    - ${CONFIG:-../../config}:/etc/lootworks:ro

x-worker: &worker
  <<: *lootworks
  restart: unless-stopped
  stop_grace_period: 30s
  mem_limit: 256m
  depends_on:
    setup: {condition: service_completed_successfully}
    redis: {condition: service_started}

services:
  mailbox: {<<: *worker, command: lootworks-mailbox}
  enchant: {<<: *worker, command: lootworks-enchant}
  workshop: {<<: *worker, command: lootworks-workshop}
  crates: {<<: *worker, command: lootworks-crates}
  boss: {<<: *worker, command: lootworks-boss}
  fragments: {<<: *worker, command: lootworks-fragments}
  skills: {<<: *worker, command: lootworks-skills}

  # Only the host's loopback reaches it, by way of Docker's own proxy.
  desk:
    <<: *worker
    command: lootworks-desk
    mem_limit: 1g
    ports: ["127.0.0.1:8470:8470"]
    tmpfs: [/tmp]
    environment:
      <<: *settings
      LOOTWORKS_DESK_LISTEN: 0.0.0.0:8470
      LOOTWORKS_DESK_PROXIES: 172.16.0.0/12,192.168.0.0/16

  cli:
    <<: *lootworks
    profiles: [cli]
    entrypoint: lootworks
    # The root is read-only, and a backup sorts large topics in files.
    environment: {<<: *settings, TMPDIR: /var/lib/lootworks}

  # Makes the dice secret once, and the topics when Kafka answers.
  setup:
    <<: *lootworks
    build: {context: ../.., dockerfile: deploy/container/Dockerfile}
    depends_on: [kafka]
    command:
      - sh
      - -ec
      - |
        umask 077
        [ -s "$$LOOTWORKS_DICE_FILE" ] ||
          echo "1 $$(od -An -N32 -tx1 /dev/urandom | tr -d ' \n')" >"$$LOOTWORKS_DICE_FILE"
        lootworks topics create --connect-timeout-ms 120000

  kafka:
    image: apache/kafka:4.1.2
    restart: unless-stopped
    ports: ["127.0.0.1:9092:9092"]
    volumes: ["kafka:/var/lib/kafka/data"]
    environment:
      KAFKA_NODE_ID: 1
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@kafka:9093
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_INTER_BROKER_LISTENER_NAME: INSIDE
      KAFKA_LISTENERS: INSIDE://:19092,HOST://:9092,CONTROLLER://:9093
      KAFKA_ADVERTISED_LISTENERS: INSIDE://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INSIDE:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: "false"
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: 0
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: 1
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: 1

  # It keeps nothing on disk: workers rebuild it from Kafka.
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, "", --maxmemory-policy, noeviction]

  prometheus:
    image: prom/prometheus:v2.53.0
    restart: unless-stopped
    ports: ["127.0.0.1:9090:9090"]
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../monitoring:/etc/monitoring:ro

volumes:
  dice:
  kafka:
