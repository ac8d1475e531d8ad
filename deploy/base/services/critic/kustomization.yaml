resources: [../../service]
components: [../../needs/model]
nameSuffix: -critic
labels:
  - pairs: {app.kubernetes.io/name: critic}
    includeSelectors: true
