resources: [../../service]
components: [../../needs/model]
nameSuffix: -chat
labels:
  - pairs: {app.kubernetes.io/name: chat}
    includeSelectors: true
