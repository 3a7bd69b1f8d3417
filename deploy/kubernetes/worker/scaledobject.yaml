apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: lootworks
spec:
  scaleTargetRef: {kind: StatefulSet}
  # A pod takes seconds to be replaced, so a second one serves meanwhile. Never go to zero:
  # time-outs and lease ends make no lag, so nothing would start a pod to run them.
  minReplicaCount: 2
  pollingInterval: 15
  advanced:
    horizontalPodAutoscalerConfig:
      # Each change of size is a rebalance.
      behavior:
        # Lag must last a minute. That ignores the first poll of a rebuild, and the backlog after it.
        scaleUp: {stabilizationWindowSeconds: 60}
        scaleDown: {stabilizationWindowSeconds: 600}
  triggers:
    - type: kafka
      # Only KEDA's own loop polls. Two polls close together would make a busy partition look stuck.
      useCachedMetrics: true
      metadata:
        # On a secured Kafka, also name a TriggerAuthentication in `authenticationRef`.
        bootstrapServers: set-from-the-config-map
        # KEDA's default is the protocol of Kafka 1.0, and Kafka 4 supports clients from 2.1.
        version: 2.1.0
        # Well above the lag of 1 that a transaction's marker leaves on an idle partition.
        lagThreshold: "1000"
        # A partition whose offset has not moved since the last poll is being rebuilt, or waits for
        # Redis. More pods would not help it, so its lag does not count.
        excludePersistentLag: "true"
        # With `earliest`, a partition whose offset has expired would count its whole log as lag.
        offsetResetPolicy: latest
