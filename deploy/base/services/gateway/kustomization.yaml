resources: [../../service, web.yaml]
components: [../../needs/database]
nameSuffix: -gateway
labels:
  - pairs: {app.kubernetes.io/name: gateway}
    includeSelectors: true
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: studybus}
      spec:
        template:
          metadata:
            labels: {studybus/internet: "true"}
          spec:
            containers:
              - name: studybus
                env:
                  - name: STUDYBUS_OIDC_CLIENT_SECRET
                    valueFrom: {secretKeyRef: {name: studybus, key: STUDYBUS_OIDC_CLIENT_SECRET, optional: true}}
                ports:
                  - {name: web, containerPort: 8420}
                # The ingress takes a moment to stop sending to a pod that is leaving.
                lifecycle:
                  preStop: {sleep: {seconds: 5}}
