# Add a `to` with your database's address to narrow this.
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: to-database
spec:
  podSelector: {matchLabels: {studybus/database: "true"}}
  policyTypes: [Egress]
  egress:
    - ports: [{port: 5432}]
