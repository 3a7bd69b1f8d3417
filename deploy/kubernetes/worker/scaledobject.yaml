apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  name: lootworks
spec:
  scaleTargetRef: {kind: StatefulSet}
  # Time-outs and lease ends make no lag, so a worker at zero would never run them.
  minReplicaCount: 1
  advanced:
    horizontalPodAutoscalerConfig:
      # Each change of size is a rebalance.
      behavior:
        scaleDown: {stabilizationWindowSeconds: 600}
  triggers:
    - type: kafka
      metadata:
        bootstrapServers: set-from-the-config-map
        # Well above the lag of 1 that a transaction's marker leaves on an idle partition.
        lagThreshold: "1000"
        offsetResetPolicy: earliest
