resources: [../worker]
nameSuffix: -enchant
labels:
  - pairs: {app.kubernetes.io/component: enchant}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 3}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-enchant}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.enchant}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.enchant.commands}
