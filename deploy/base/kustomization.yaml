# NATS, the migration and backup jobs, and every service. An overlay adds a database, and names the image and the host.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: studybus
resources:
  - namespace.yaml
  - network-policies.yaml
  - nats
  - migrate
  - backup
  - services/analyst
  - services/chat
  - services/critic
  - services/gateway
  - services/history
  - services/library
  - services/planner
  - services/quiz
  - services/researcher
  - services/reviewer
  - services/router
  - services/tutor
configMapGenerator:
  - name: settings
    literals:
      - STUDYBUS_NATS_URL=nats://nats-0.nats:4222,nats://nats-1.nats:4222,nats://nats-2.nats:4222
      - STUDYBUS_NATS_USER=studybus
      - STUDYBUS_STREAM_REPLICAS=3
      - STUDYBUS_HEALTH_HOST=0.0.0.0
      - STUDYBUS_HEALTH_PORT=9400
      # Room for a model's slowest first token (120 s) and its reply. Pods get 20 s more than this to stop.
      - STUDYBUS_DRAIN_SECONDS=180
      - STUDYBUS_HOST=0.0.0.0
      - STUDYBUS_AUTH=token
      # The library's memory limit is sized to these.
      - STUDYBUS_CONCURRENT_ADDS=2
      - STUDYBUS_READ_MEMORY_MB=1024
      - STUDYBUS_EMBEDDING_THREADS=2
      - STUDYBUS_SPEECH_THREADS=2
