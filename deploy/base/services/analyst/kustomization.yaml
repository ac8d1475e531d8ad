resources: [../../service]
components: [../../needs/model]
nameSuffix: -analyst
labels:
  - pairs: {app.kubernetes.io/name: analyst}
    includeSelectors: true
