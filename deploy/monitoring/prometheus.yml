# Scrapes the seven workers and the desk on this host, at the ports that the Debian package gives them.
global:
  scrape_interval: 15s
rule_files: [alerts.yml]
scrape_configs:
  - job_name: lootworks
    static_configs:
      - targets:
          - 127.0.0.1:9701 # mailbox
          - 127.0.0.1:9702 # enchant
          - 127.0.0.1:9703 # workshop
          - 127.0.0.1:9704 # crates
          - 127.0.0.1:9705 # boss
          - 127.0.0.1:9706 # fragments
          - 127.0.0.1:9707 # skills
          - 127.0.0.1:9708 # desk
