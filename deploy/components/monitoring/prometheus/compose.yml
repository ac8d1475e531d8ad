global: {scrape_interval: 15s, evaluation_interval: 15s}
rule_files: [alerts.yml]
scrape_configs:
  - job_name: studybus
    # A service's name gives the address of each of its replicas.
    dns_sd_configs:
      - names: [analyst, chat, critic, gateway, history, library, planner, quiz, researcher, reviewer, router, tutor]
        type: A
        port: 9400
    relabel_configs:
      - source_labels: [__meta_dns_name]
        target_label: service
