# For `promtool test rules`. Each alert fires for the troubled worker, and not for the healthy one.
rule_files: [../../deploy/monitoring/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'lootworks_ready{worker="mailbox"}', values: 1+0x60}
      - {series: 'lootworks_ready{worker="enchant"}', values: 1+0x60}
      - {series: 'lootworks_ready{worker="workshop"}', values: 1+0x60}
      - {series: 'lootworks_ready{worker="boss"}', values: 1+0x60}
      - {series: 'lootworks_ready{worker="fragments"}', values: 1+0x60}
      - {series: 'lootworks_ready{worker="skills"}', values: 1+0x60}
    alert_rule_test:
      - alertname: LootworksWorkerDown
        eval_time: 60m
        exp_alerts:
          - exp_labels: {worker: crates, severity: page}
            exp_annotations: {summary: "No instance of crates answers."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_ready{job="lw",instance="a",worker="crates"}', values: 0+0x60}
      - {series: 'lootworks_ready{job="lw",instance="b",worker="boss"}', values: 1+0x58 0 0}
    alert_rule_test:
      - alertname: LootworksNotReady
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, instance: a, severity: page}
            exp_annotations: {summary: "crates at a is not ready."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_topic_partitions{job="lw",instance="a",worker="crates"}', values: 12+0x60}
      - {series: 'lootworks_topic_partitions{job="lw",instance="b",worker="boss"}', values: 12+0x60}
      - {series: 'lootworks_partitions{job="lw",instance="a",worker="crates",state="serving"}', values: 8+0x60}
      - {series: 'lootworks_partitions{job="lw",instance="b",worker="boss",state="serving"}', values: 12+0x60}
    alert_rule_test:
      - alertname: LootworksPartitionsUnserved
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: page}
            exp_annotations: {summary: "Nobody serves 4 partitions of crates."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_lag_records{job="lw",instance="a",worker="crates"}', values: 9000+0x60}
      - {series: 'lootworks_lag_records{job="lw",instance="b",worker="boss"}', values: 1+0x60}
    alert_rule_test:
      - alertname: LootworksLagHigh
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: page}
            exp_annotations: {summary: "A partition of crates is 9000 records behind."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="a",worker="crates",le="0.25"}', values: 0+90x60}
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="b",worker="boss",le="0.25"}', values: 0+100x60}
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="a",worker="crates",le="1"}', values: 0+100x60}
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="b",worker="boss",le="1"}', values: 0+100x60}
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="a",worker="crates",le="+Inf"}', values: 0+100x60}
      - {series: 'lootworks_batch_seconds_bucket{job="lw",instance="b",worker="boss",le="+Inf"}', values: 0+100x60}
    alert_rule_test:
      - alertname: LootworksSlowBatches
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "Over 1% of the batches of crates take more than five game ticks."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_dropped_batches_total{job="lw",instance="a",worker="crates"}', values: 0+2x60}
      - {series: 'lootworks_dropped_batches_total{job="lw",instance="b",worker="boss"}', values: 0+0x58 3 3}
    alert_rule_test:
      - alertname: LootworksDroppedBatches
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "Transactions of crates keep failing."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_rebalances_total{job="lw",instance="a",worker="crates"}', values: 0+2x60}
      - {series: 'lootworks_rebalances_total{job="lw",instance="b",worker="boss"}', values: 0+0x58 6 6}
    alert_rule_test:
      - alertname: LootworksRebalancing
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "The partitions of crates keep moving."}

  - interval: 1m
    input_series:
      - {series: 'process_start_time_seconds{job="lw",instance="a",worker="crates"}', values: 0+60x60}
      - {series: 'process_start_time_seconds{job="lw",instance="b",worker="boss"}', values: 0+0x58 9 9}
      - {series: 'lootworks_ready{job="lw",instance="a",worker="crates"}', values: 1+0x60}
      - {series: 'lootworks_ready{job="lw",instance="b",worker="boss"}', values: 1+0x60}
    alert_rule_test:
      - alertname: LootworksRestarting
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, instance: a, severity: ticket}
            exp_annotations: {summary: "crates at a keeps restarting."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_restores_total{job="lw",instance="a",worker="crates",kind="rebuild"}', values: 0+1x60}
      - {series: 'lootworks_restores_total{job="lw",instance="b",worker="boss",kind="rebuild"}', values: 0+0x58 12 12}
      - {series: 'lootworks_topic_partitions{job="lw",instance="a",worker="crates"}', values: 12+0x60}
      - {series: 'lootworks_topic_partitions{job="lw",instance="b",worker="boss"}', values: 12+0x60}
    alert_rule_test:
      - alertname: LootworksRebuilding
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "Redis keeps losing the rows of crates."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_dead_letters_total{job="lw",instance="a",worker="crates"}', values: 0+0x58 1 1}
      - {series: 'lootworks_dead_letters_total{job="lw",instance="b",worker="boss"}', values: 5+0x60}
    alert_rule_test:
      - alertname: LootworksDeadLetters
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "crates got records that it could not decide."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_mailbox_case_rows{job="lw",worker="mailbox"}', values: 2+0x60}
      - {series: 'lootworks_mailbox_case_rows{job="other",worker="mailbox"}', values: 0+0x50 1+0x9}
    alert_rule_test:
      - alertname: LootworksOpenCases
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: mailbox, severity: ticket}
            exp_annotations: {summary: "2 cases wait for an operator."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_config_info{job="lw",instance="a",worker="crates",version="x"}', values: 1+0x60}
      - {series: 'lootworks_config_info{job="lw",instance="b",worker="boss",version="x"}', values: 1+0x60}
      - {series: 'lootworks_config_info{job="lw",instance="c",worker="crates",version="y"}', values: 1+0x60}
      - {series: 'lootworks_config_info{job="lw",instance="d",worker="boss",version="x"}', values: 1+0x60}
    alert_rule_test:
      - alertname: LootworksConfigsDiffer
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "The instances of crates play by different configs."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_config_reload_refused{job="lw",instance="a",worker="crates"}', values: 1+0x60}
      - {series: 'lootworks_config_reload_refused{job="lw",instance="b",worker="boss"}', values: 0+0x60}
    alert_rule_test:
      - alertname: LootworksReloadRefused
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "crates refused a reload, and plays by its old config."}

  - interval: 1m
    input_series:
      - {series: 'lootworks_config_errors{job="lw",instance="a",worker="crates"}', values: 3+0x60}
      - {series: 'lootworks_config_errors{job="lw",instance="b",worker="boss"}', values: 0+0x60}
    alert_rule_test:
      - alertname: LootworksConfigErrors
        eval_time: 60m
        exp_alerts:
          - exp_labels: {job: lw, worker: crates, severity: ticket}
            exp_annotations: {summary: "The config of crates has 3 errors."}
