apiVersion: batch/v1
kind: CronJob
metadata:
  name: any
  labels: {studybus/after-migration: "true"}
spec:
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            fsGroupChangePolicy: OnRootMismatch
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: studybus
              image: studybus
              envFrom:
                - configMapRef: {name: settings}
              env:
                - name: STUDYBUS_DATABASE_URL
                  valueFrom: {secretKeyRef: {name: studybus, key: DATABASE_URL}}
              resources:
                requests: {cpu: 100m, memory: 256Mi}
                limits: {memory: 1Gi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
              volumeMounts:
                - {name: backups, mountPath: /backups}
                - {name: tmp, mountPath: /tmp}
          volumes:
            - name: backups
              persistentVolumeClaim: {claimName: studybus-backups}
            - name: tmp
              emptyDir: {}
