resources: [../worker]
nameSuffix: -crates
labels:
  - pairs: {app.kubernetes.io/component: crates}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 4}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-crates}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.crates}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.crates.commands}
