resources: [../../service]
components: [../../needs/model]
nameSuffix: -tutor
labels:
  - pairs: {app.kubernetes.io/name: tutor}
    includeSelectors: true
