# For a cluster that has KEDA, and a PostgreSQL outside it: the secret's DATABASE_URL names that.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: studybus
resources: [../../base, to-database.yaml]
components: [../../components/keda, ../../components/monitoring]
images:
  - {name: studybus, newName: registry.example.org/studybus, newTag: 0.2.0}
configMapGenerator:
  - name: settings
    behavior: merge
    literals:
      - STUDYBUS_PUBLIC_URL=https://study.example.org
patches:
  - target: {kind: Ingress}
    patch: |-
      - {op: replace, path: /spec/rules/0/host, value: study.example.org}
      - {op: replace, path: /spec/tls/0/hosts/0, value: study.example.org}
