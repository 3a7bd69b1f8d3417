# Finds every container of every worker through Compose's DNS.
global:
  scrape_interval: 15s
rule_files: [../monitoring/alerts.yml]
scrape_configs:
  - job_name: lootworks
    dns_sd_configs:
      - names: [mailbox, enchant, workshop, crates, boss, fragments, skills, desk]
        type: A
        port: 9700
