resources: [../worker]
nameSuffix: -skills
labels:
  - pairs: {app.kubernetes.io/component: skills}
    includeSelectors: true
patches:
  - target: {kind: ScaledObject}
    patch: |
      - {op: add, path: /spec/maxReplicaCount, value: 4}
      - {op: add, path: /spec/scaleTargetRef/name, value: lootworks-skills}
      - {op: add, path: /spec/triggers/0/metadata/consumerGroup, value: lootworks.skills}
      - {op: add, path: /spec/triggers/0/metadata/topic, value: lootworks.skills.commands}
