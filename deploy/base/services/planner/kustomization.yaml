resources: [../../service]
components: [../../needs/model, ../../needs/database]
nameSuffix: -planner
labels:
  - pairs: {app.kubernetes.io/name: planner}
    includeSelectors: true
