# For what owns tables. Nothing else gets the database's password, or a way to it.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {studybus/database: "true"}
    includeTemplates: true
patches:
  - target: {kind: Deployment|Job}
    patch: |-
      - op: add
        path: /spec/template/spec/containers/0/env/-
        value:
          name: STUDYBUS_DATABASE_URL
          valueFrom: {secretKeyRef: {name: studybus, key: DATABASE_URL}}
