apiVersion: batch/v1
kind: Job
metadata:
  name: studybus-migrate
spec:
  # A Job cannot be changed, so it has to be gone before the next release is applied.
  ttlSecondsAfterFinished: 300
  # So that a pod which cannot start, as with a wrong image, ends the wait of deploy/apply.sh.
  activeDeadlineSeconds: 3600
  template:
    metadata:
      labels:
        app.kubernetes.io/name: migrate
        studybus/bus: "true"
    spec:
      restartPolicy: Never
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: studybus
          image: studybus
          args: [migrate]
          envFrom:
            - configMapRef: {name: settings}
          env:
            - name: STUDYBUS_NATS_PASSWORD
              valueFrom: {secretKeyRef: {name: studybus, key: NATS_PASSWORD}}
          resources:
            requests: {cpu: 100m, memory: 160Mi}
            limits: {memory: 512Mi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: tmp
          emptyDir: {}
