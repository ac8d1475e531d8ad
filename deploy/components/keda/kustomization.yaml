# Scales each agent on its backlog. KEDA must already run in the namespace `keda`.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaled-objects.yaml, network-policy.yaml]
patches:
  # Otherwise every `kubectl apply` would undo the scaling.
  - target: {kind: Deployment, labelSelector: studybus/agent=true}
    patch: |-
      - {op: remove, path: /spec/replicas}
  - target: {kind: ScaledObject}
    patch: |-
      - {op: add, path: /spec/minReplicaCount, value: 2}
      - {op: add, path: /spec/maxReplicaCount, value: 6}
      - {op: add, path: /spec/triggers/0/type, value: nats-jetstream}
      - op: add
        path: /spec/triggers/0/metadata/natsServerMonitoringEndpoint
        value: nats.studybus.svc.cluster.local:8222
      - {op: add, path: /spec/triggers/0/metadata/account, value: STUDYBUS}
      - {op: add, path: /spec/triggers/0/metadata/stream, value: STUDYBUS_HANDOFFS}
      # Hops waiting or in hand, for each replica. Most of them only wait for a model.
      - {op: add, path: /spec/triggers/0/metadata/lagThreshold, value: "50"}
