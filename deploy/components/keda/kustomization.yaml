# Scales each agent on its backlog, and history and the library on their CPU.
# KEDA must already run in the namespace `keda`, and the cluster needs a metrics server.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [scaled-objects.yaml, by-cpu.yaml, network-policy.yaml]
patches:
  # Otherwise every `kubectl apply` would undo the scaling.
  - target: {kind: Deployment, labelSelector: studybus/agent=true}
    patch: |-
      - {op: remove, path: /spec/replicas}
  - target: {kind: Deployment, name: studybus-history|studybus-library}
    patch: |-
      - {op: remove, path: /spec/replicas}
  - target: {kind: ScaledObject, labelSelector: studybus/scaled-by!=cpu}
    patch: |-
      - {op: add, path: /spec/triggers/0/type, value: nats-jetstream}
      - op: add
        path: /spec/triggers/0/metadata/natsServerMonitoringEndpoint
        value: nats.studybus.svc.cluster.local:8222
      - {op: add, path: /spec/triggers/0/metadata/account, value: STUDYBUS}
      - {op: add, path: /spec/triggers/0/metadata/stream, value: STUDYBUS_HANDOFFS}
      # Hops waiting or in hand, for each replica. Most of them only wait for a model.
      - {op: add, path: /spec/triggers/0/metadata/lagThreshold, value: "50"}
  - target: {kind: ScaledObject}
    patch: |-
      apiVersion: keda.sh/v1alpha1
      kind: ScaledObject
      metadata:
        name: any
        labels: {studybus/after-migration: "true"}
      spec: {minReplicaCount: 2, maxReplicaCount: 6}
