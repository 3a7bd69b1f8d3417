# Draining nodes stops one pod of a worker at a time, so another can take its partitions.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: lootworks
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: lootworks}
