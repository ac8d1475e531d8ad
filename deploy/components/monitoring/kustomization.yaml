# Jaeger, Prometheus and Grafana, reached by `kubectl port-forward`. Compose mounts the same files.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
  - jaeger/jaeger.yaml
  - prometheus/prometheus.yaml
  - grafana/grafana.yaml
  - network-policies.yaml
configMapGenerator:
  - name: settings
    behavior: merge
    literals: [OTEL_EXPORTER_OTLP_ENDPOINT=http://jaeger:4318]
  - name: jaeger
    files: [jaeger/config.yaml]
  - name: prometheus
    files: [prometheus/kubernetes.yml, prometheus/alerts.yml]
  - name: grafana-datasources
    files: [grafana/datasources.yml]
  - name: grafana-providers
    files: [grafana/providers.yml]
  - name: grafana-dashboards
    files: [grafana/dashboards/requests.json, grafana/dashboards/agents.json]
patches:
  - target: {kind: Deployment|StatefulSet, name: jaeger|prometheus|grafana}
    path: restricted.yaml
