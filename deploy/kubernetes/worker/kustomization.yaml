# What every worker has. Its own folder gives it a name, a topic and a most replicas.
resources: [statefulset.yaml, scaledobject.yaml]
