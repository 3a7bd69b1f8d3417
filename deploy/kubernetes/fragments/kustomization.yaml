resources: [../worker]
nameSuffix: -fragments
labels:
  - pairs: {app.kubernetes.io/component: fragments}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 4}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-fragments}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.fragments}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.fragments.commands}
