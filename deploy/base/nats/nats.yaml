apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: nats
spec:
  serviceName: nats
  replicas: 3
  # None is ready until a majority runs.
  podManagementPolicy: Parallel
  selector:
    matchLabels: {app.kubernetes.io/name: nats}
  template:
    metadata:
      labels: {app.kubernetes.io/name: nats}
    spec:
      terminationGracePeriodSeconds: 60
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile: {type: RuntimeDefault}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: DoNotSchedule
          nodeTaintsPolicy: Honor
          labelSelector:
            matchLabels: {app.kubernetes.io/name: nats}
      containers:
        - name: nats
          image: nats:2.14.5-alpine
          command: [nats-server, --config, /etc/nats/cluster.conf]
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: studybus, key: NATS_PASSWORD}}
            - name: NATS_ROUTE_PASSWORD
              valueFrom: {secretKeyRef: {name: studybus, key: NATS_ROUTE_PASSWORD}}
            # NATS expands no variable inside a string, so Kubernetes does it here.
            - name: NATS_ROUTES
              value: >-
                ["nats://route:$(NATS_ROUTE_PASSWORD)@nats-0.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-1.nats:6222",
                "nats://route:$(NATS_ROUTE_PASSWORD)@nats-2.nats:6222"]
            - {name: GOMEMLIMIT, value: 900MiB}
          ports:
            - {name: client, containerPort: 4222}
            - {name: route, containerPort: 6222}
            - {name: monitor, containerPort: 8222}
          # A restart does not mend a lost majority, so liveness asks only for an answer.
          livenessProbe:
            httpGet: {path: /varz, port: monitor}
            initialDelaySeconds: 30
            timeoutSeconds: 5
            failureThreshold: 6
          # Fails until this node's streams have caught up, so that a rollout takes one node at a time.
          readinessProbe:
            httpGet: {path: /healthz, port: monitor}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 100m, memory: 256Mi}
            limits: {memory: 1Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/nats}
            - {name: data, mountPath: /data}
      volumes:
        - name: config
          configMap: {name: nats}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources: {requests: {storage: 20Gi}}
---
apiVersion: v1
kind: Service
metadata:
  name: nats
spec:
  clusterIP: None
  # The nodes must find one another before any is ready.
  publishNotReadyAddresses: true
  selector: {app.kubernetes.io/name: nats}
  ports:
    - {name: client, port: 4222}
    - {name: route, port: 6222}
    - {name: monitor, port: 8222}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: nats
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: nats}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: nats
spec:
  podSelector: {matchLabels: {app.kubernetes.io/name: nats}}
  policyTypes: [Ingress, Egress]
  ingress:
    - from: [{podSelector: {matchLabels: {studybus/bus: "true"}}}]
      ports: [{port: 4222}]
    - from: [{podSelector: {matchLabels: {app.kubernetes.io/name: nats}}}]
      ports: [{port: 6222}]
  egress:
    - to: [{podSelector: {matchLabels: {app.kubernetes.io/name: nats}}}]
      ports: [{port: 6222}]
