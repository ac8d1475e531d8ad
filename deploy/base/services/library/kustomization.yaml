resources: [../../service]
components: [../../needs/database]
nameSuffix: -library
labels:
  - pairs: {app.kubernetes.io/name: library}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    # The limit holds the model, the indexes, and two files being read at 1 GiB each.
    patch: |-
      - op: replace
        path: /spec/template/spec/containers/0/resources
        value:
          requests: {cpu: 250m, memory: 384Mi}
          limits: {memory: 3Gi}
