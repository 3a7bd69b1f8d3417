# The seven workers, each scaled by KEDA on its own lag, and the desk.
# Kafka, Redis and KEDA are yours to run.
# Set the image and the addresses here, then:
#   kubectl create secret generic lootworks --from-file=dice
#   kubectl apply -k deploy/kubernetes
#   lootworks config push DIR   # from any machine that reaches Kafka and Redis
# To have workers wait for that push, and not start on the default config, add
# LOOTWORKS_CONFIG_SOURCE=pushed to the literals below.
resources:
  - topics.yaml
  - desk.yaml
  - mailbox
  - enchant
  - workshop
  - crates
  - boss
  - fragments
  - skills

images:
  - {name: lootworks, newName: lootworks, newTag: 0.1.0}

configMapGenerator:
  - name: lootworks
    literals:
      - LOOTWORKS_BROKERS=kafka.default.svc:9092
      - LOOTWORKS_REDIS_ADDRESS=redis:6379
      - LOOTWORKS_DICE_FILE=/run/secrets/lootworks/dice

# KEDA asks the same brokers. It runs in its own namespace, so give it a name that resolves there.
replacements:
  - source: {kind: ConfigMap, name: lootworks, fieldPath: data.LOOTWORKS_BROKERS}
    targets:
      - select: {kind: ScaledObject}
        fieldPaths: [spec.triggers.0.metadata.bootstrapServers]
