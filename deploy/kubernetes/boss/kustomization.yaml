resources: [../worker]
nameSuffix: -boss
labels:
  - pairs: {app.kubernetes.io/component: boss}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 4}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-boss}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.boss}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.boss.commands}
