# Nothing passes but DNS and what another policy names.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: closed
spec:
  podSelector: {}
  policyTypes: [Ingress, Egress]
  egress:
    - ports: [{port: 53, protocol: UDP}, {port: 53, protocol: TCP}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-nats
spec:
  podSelector: {matchLabels: {studybus/bus: "true"}}
  policyTypes: [Egress]
  egress:
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: nats}}}]
      ports: [{port: 4222}]
---
# Model APIs, web research and the sign-in provider. Private and link-local addresses stay out of reach.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-internet
spec:
  podSelector: {matchLabels: {studybus/internet: "true"}}
  policyTypes: [Egress]
  egress:
    - to:
        - ipBlock:
            cidr: 0.0.0.0/0
            except: [10.0.0.0/8, 100.64.0.0/10, 169.254.0.0/16, 172.16.0.0/12, 192.168.0.0/16]
        - ipBlock: {cidr: "2000::/3"}
      ports: [{port: 80}, {port: 443}]
