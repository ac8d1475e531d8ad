apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: observed
spec:
  podSelector: {matchLabels: {app.kubernetes.io/component: service}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}}]
      ports: [{port: 9400}]
  egress:
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: jaeger}}}]
      ports: [{port: 4318}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: jaeger
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: jaeger}}
  policyTypes: [Ingress]
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 4318}]
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/name: grafana}}}]
      ports: [{port: 16686}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: prometheus
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/name: grafana}}}]
      ports: [{port: 9090}]
  egress:
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/component: service}}}]
      ports: [{port: 9400}]
    # The Kubernetes API, whose address differs from cluster to cluster.
    - ports: [{port: 443}, {port: 6443}, {port: 8443}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: grafana
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: grafana}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: prometheus}}}]
      ports: [{port: 9090}]
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: jaeger}}}]
      ports: [{port: 16686}]
