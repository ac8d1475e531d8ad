resources: [volume.yaml, jobs.yaml]
labels:
  - pairs: {studybus/database: "true"}
    includeTemplates: true
patches:
  - target: {kind: CronJob}
    path: pod.yaml
