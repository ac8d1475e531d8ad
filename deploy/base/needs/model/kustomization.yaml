# For agents: the models' keys, where the secret has them, and a way to the internet.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
labels:
  - pairs: {studybus/agent: "true", studybus/internet: "true"}
    includeTemplates: true
patches:
  - patch: |-
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: studybus}
      spec:
        template:
          spec:
            containers:
              - name: studybus
                env:
                  - name: ANTHROPIC_API_KEY
                    valueFrom: {secretKeyRef: {name: studybus, key: ANTHROPIC_API_KEY, optional: true}}
                  - name: STUDYBUS_OPENAI_API_KEY
                    valueFrom: {secretKeyRef: {name: studybus, key: STUDYBUS_OPENAI_API_KEY, optional: true}}
                  - name: TAVILY_API_KEY
                    valueFrom: {secretKeyRef: {name: studybus, key: TAVILY_API_KEY, optional: true}}
