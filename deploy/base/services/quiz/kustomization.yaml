resources: [../../service]
components: [../../needs/model]
nameSuffix: -quiz
labels:
  - pairs: {app.kubernetes.io/name: quiz}
    includeSelectors: true
