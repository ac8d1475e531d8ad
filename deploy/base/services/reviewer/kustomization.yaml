resources: [../../service]
components: [../../needs/model, ../../needs/database]
nameSuffix: -reviewer
labels:
  - pairs: {app.kubernetes.io/name: reviewer}
    includeSelectors: true
