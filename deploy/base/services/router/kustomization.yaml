resources: [../../service]
components: [../../needs/model]
nameSuffix: -router
labels:
  - pairs: {app.kubernetes.io/name: router}
    includeSelectors: true
