resources: [../../service]
components: [../../needs/model]
nameSuffix: -researcher
labels:
  - pairs: {app.kubernetes.io/name: researcher}
    includeSelectors: true
