# One PostgreSQL server in the namespace, with no standby.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources: [postgres.yaml]
patches:
  - target: {kind: Deployment|Job, labelSelector: studybus/database=true}
    patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: any}
      spec:
        template:
          spec:
            containers:
              - name: studybus
                env:
                  - name: POSTGRES_PASSWORD
                    valueFrom: {secretKeyRef: {name: studybus, key: POSTGRES_PASSWORD}}
                  - name: STUDYBUS_DATABASE_URL
                    value: postgresql://studybus:$(POSTGRES_PASSWORD)@postgres:5432/studybus
                    valueFrom: null
  - target: {kind: CronJob, labelSelector: studybus/database=true}
    patch: |-
      - op: replace
        path: /spec/jobTemplate/spec/template/spec/containers/0/env
        value:
          - name: POSTGRES_PASSWORD
            valueFrom: {secretKeyRef: {name: studybus, key: POSTGRES_PASSWORD}}
          - name: STUDYBUS_DATABASE_URL
            value: postgresql://studybus:$(POSTGRES_PASSWORD)@postgres:5432/studybus
