# Each alert has a section of its name in docs/runbook.md. A page means that players are waiting.
groups:
  - name: lootworks
    rules:
      - alert: LootworksWorkerDown
        expr: >-
          absent(lootworks_ready{worker="mailbox"})
          or absent(lootworks_ready{worker="enchant"})
          or absent(lootworks_ready{worker="workshop"})
          or absent(lootworks_ready{worker="crates"})
          or absent(lootworks_ready{worker="boss"})
          or absent(lootworks_ready{worker="fragments"})
          or absent(lootworks_ready{worker="skills"})
        for: 1m
        labels: {severity: page}
        annotations:
          summary: No instance of {{ $labels.worker }} answers.

      - alert: LootworksNotReady
        expr: lootworks_ready == 0
        for: 2m
        labels: {severity: page}
        annotations:
          summary: "{{ $labels.worker }} at {{ $labels.instance }} is not ready."

      - alert: LootworksPartitionsUnserved
        expr: >-
          max by (job, worker) (lootworks_topic_partitions)
          - sum by (job, worker) (lootworks_partitions{state="serving"}) > 0
        for: 3m
        labels: {severity: page}
        annotations:
          summary: Nobody serves {{ $value }} partitions of {{ $labels.worker }}.

      - alert: LootworksLagHigh
        expr: max by (job, worker) (lootworks_lag_records) > 5000
        for: 5m
        labels: {severity: page}
        annotations:
          summary: A partition of {{ $labels.worker }} is {{ $value }} records behind.

      - alert: LootworksSlowBatches
        expr: >-
          histogram_quantile(0.99,
          sum by (job, worker, le) (rate(lootworks_batch_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: Over 1% of the batches of {{ $labels.worker }} take more than five game ticks.

      - alert: LootworksDroppedBatches
        expr: sum by (job, worker) (increase(lootworks_dropped_batches_total[10m])) > 10
        labels: {severity: ticket}
        annotations:
          summary: Transactions of {{ $labels.worker }} keep failing.

      - alert: LootworksRebalancing
        expr: max by (job, worker) (increase(lootworks_rebalances_total[15m])) > 20
        labels: {severity: ticket}
        annotations:
          summary: The partitions of {{ $labels.worker }} keep moving.

      - alert: LootworksRestarting
        expr: changes(process_start_time_seconds{worker!=""}[15m]) > 3 and on (job, instance) lootworks_ready
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.worker }} at {{ $labels.instance }} keeps restarting."

      # One rebuild of each partition is what a restart of Redis costs.
      - alert: LootworksRebuilding
        expr: >-
          sum by (job, worker) (increase(lootworks_restores_total{kind="rebuild"}[1h]))
          > 1.5 * max by (job, worker) (lootworks_topic_partitions)
        labels: {severity: ticket}
        annotations:
          summary: Redis keeps losing the rows of {{ $labels.worker }}.

      - alert: LootworksDeadLetters
        expr: sum by (job, worker) (increase(lootworks_dead_letters_total[15m])) > 0
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.worker }} got records that it could not decide."

      - alert: LootworksOpenCases
        expr: sum by (job, worker) (lootworks_mailbox_case_rows) > 0
        for: 30m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $value }} cases wait for an operator."

      - alert: LootworksConfigsDiffer
        expr: count by (job, worker) (count by (job, worker, version) (lootworks_config_info)) > 1
        for: 10m
        labels: {severity: ticket}
        annotations:
          summary: The instances of {{ $labels.worker }} play by different configs.

      - alert: LootworksReloadRefused
        expr: max by (job, worker) (lootworks_config_reload_refused) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: "{{ $labels.worker }} refused a reload, and plays by its old config."

      - alert: LootworksConfigErrors
        expr: max by (job, worker) (lootworks_config_errors) > 0
        for: 5m
        labels: {severity: ticket}
        annotations:
          summary: The config of {{ $labels.worker }} has {{ $value }} errors.
