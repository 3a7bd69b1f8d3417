resources: [../worker]
nameSuffix: -mailbox
labels:
  - pairs: {app.kubernetes.io/component: mailbox}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 4}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-mailbox}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.mailbox}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.mailbox.commands}
