# pod.yaml adds what they share.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: studybus-backup
spec:
  schedule: "17 2 * * *"
  timeZone: Etc/UTC
  jobTemplate:
    spec:
      backoffLimit: 2
      # One that hangs would hold back every later one.
      activeDeadlineSeconds: 43200
      template:
        metadata:
          labels: {app.kubernetes.io/name: backup}
        spec:
          containers:
            - name: studybus
              args: [rotate-backups, /backups, --keep, "14"]
---
# Only a pattern, for `kubectl create job restore --from=cronjob/studybus-restore`. Its date never comes.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: studybus-restore
spec:
  schedule: "0 0 31 2 *"
  suspend: true
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        metadata:
          labels: {app.kubernetes.io/name: restore}
        spec:
          containers:
            - name: studybus
              args: [restore, /backups/latest.zip]
