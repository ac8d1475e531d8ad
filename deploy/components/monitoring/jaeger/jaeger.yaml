apiVersion: apps/v1
kind: Deployment
metadata:
  name: jaeger
spec:
  selector:
    matchLabels: {app.kubernetes.io/name: jaeger}
  template:
    metadata:
      labels: {app.kubernetes.io/name: jaeger}
    spec:
      automountServiceAccountToken: false
      containers:
        - name: jaeger
          image: jaegertracing/jaeger:2.19.0
          args: [--config, /etc/jaeger/config.yaml]
          ports:
            - {name: otlp, containerPort: 4318}
            - {name: web, containerPort: 16686}
          readinessProbe:
            httpGet: {path: /, port: web}
          livenessProbe:
            httpGet: {path: /, port: web}
            initialDelaySeconds: 30
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 256Mi}
            limits: {memory: 1Gi}
          volumeMounts:
            - {name: config, mountPath: /etc/jaeger}
      volumes:
        - name: config
          configMap: {name: jaeger}
---
apiVersion: v1
kind: Service
metadata:
  name: jaeger
spec:
  selector: {app.kubernetes.io/name: jaeger}
  ports:
    - {name: otlp, port: 4318}
    - {name: web, port: 16686}
