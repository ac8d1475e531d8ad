apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: studybus-backups
spec:
  accessModes: [ReadWriteOnce]
  resources: {requests: {storage: 100Gi}}
