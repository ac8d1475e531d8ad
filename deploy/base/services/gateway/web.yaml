apiVersion: v1
kind: Service
metadata:
  name: studybus
spec:
  selector: {app.kubernetes.io/component: service}
  ports:
    - {name: web, port: 80, targetPort: web}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: studybus
spec:
  tls:
    - hosts: [study.example.org]
      secretName: studybus-tls
  rules:
    - host: study.example.org
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: {name: studybus, port: {name: web}}
---
# From anywhere: ingress controllers and load balancers differ, and the gateway signs everyone in.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: studybus
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: gateway}}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 8420}]
