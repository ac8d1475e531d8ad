apiVersion: apps/v1
kind: Deployment
metadata:
  name: studybus
  labels: {studybus/after-migration: "true"}
spec:
  replicas: 2
  strategy:
    rollingUpdate: {maxUnavailable: 0, maxSurge: 1}
  selector:
    matchLabels: {app.kubernetes.io/component: service}
  template:
    metadata:
      labels:
        app.kubernetes.io/component: service
        studybus/bus: "true"
    spec:
      terminationGracePeriodSeconds: 200
      automountServiceAccountToken: false
      # Kubernetes would set variables named after Services, and those would be read as settings.
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: {app.kubernetes.io/component: service}
      containers:
        - name: studybus
          image: studybus
          args: [serve, $(SERVICE)]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: SERVICE
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['app.kubernetes.io/name']
            - name: STUDYBUS_NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: studybus, key: NATS_PASSWORD}}
          ports:
            - {name: health, containerPort: 9400}
          startupProbe:
            httpGet: {path: /healthz, port: health}
            periodSeconds: 2
            timeoutSeconds: 5
            failureThreshold: 60
          livenessProbe:
            httpGet: {path: /healthz, port: health}
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: {path: /readyz, port: health}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            requests: {cpu: 50m, memory: 192Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {sizeLimit: 8Gi}
