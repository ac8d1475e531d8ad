resources: [job.yaml]
components: [../needs/database]
