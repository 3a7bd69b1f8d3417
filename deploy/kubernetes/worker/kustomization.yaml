# What every worker has. Its own folder gives it a name, a topic and a replica limit.
resources: [statefulset.yaml, scaledobject.yaml, disruptionbudget.yaml]
