resources: [../../service]
components: [../../needs/database]
nameSuffix: -history
labels:
  - pairs: {app.kubernetes.io/name: history}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |-
      - {op: replace, path: /spec/template/spec/containers/0/resources/requests/cpu, value: 100m}
