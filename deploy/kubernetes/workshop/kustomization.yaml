resources: [../worker]
nameSuffix: -workshop
labels:
  - pairs: {app.kubernetes.io/component: workshop}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 3}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-workshop}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.workshop}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.workshop.commands}
