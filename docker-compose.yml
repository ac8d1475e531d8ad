# deploy/passwords.sh && docker compose up --detach --build
# docs/deploying.md has the rest. Settings go in deploy/compose.env, and keys in .env.
name: studybus

x-confined: &confined
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: [no-new-privileges:true]
  logging:
    driver: local

x-health: &health
  interval: 15s
  timeout: 10s
  retries: 4
  start_period: 60s

x-bus: &bus
  STUDYBUS_NATS_URL: nats://nats:4222
  STUDYBUS_NATS_USER: studybus
  STUDYBUS_NATS_PASSWORD: ${NATS_PASSWORD:?run deploy/passwords.sh}
  STUDYBUS_HEALTH_HOST: 0.0.0.0
  STUDYBUS_HEALTH_PORT: 9400
  STUDYBUS_DRAIN_SECONDS: 180
  OTEL_EXPORTER_OTLP_ENDPOINT: http://jaeger:4318
  # History sets a request's deadline by the engine, so every service is told of a local model.
  STUDYBUS_OPENAI_BASE_URL:
  STUDYBUS_MODEL:

x-keys: &keys
  ANTHROPIC_API_KEY:
  STUDYBUS_OPENAI_API_KEY:
  TAVILY_API_KEY:

x-database: &database
  STUDYBUS_DATABASE_URL: postgresql://studybus:${POSTGRES_PASSWORD:?run deploy/passwords.sh}@postgres:5432/studybus

x-studybus: &studybus
  <<: *confined
  image: studybus:local
  # `migrate` builds it. A registry's image of that name would be a stranger's.
  pull_policy: never
  env_file: deploy/compose.env
  init: true
  # A volume, as uploads are too large for memory.
  volumes: [/tmp]
  mem_limit: 512m

x-service: &service
  <<: *studybus
  stop_grace_period: 200s
  depends_on:
    migrate: {condition: service_completed_successfully}
  healthcheck:
    <<: *health
    test: [CMD, python, -S, -c, "import urllib.request as web; web.urlopen('http://127.0.0.1:9400/readyz', timeout=8)"]

x-agent: &agent
  <<: *service
  environment: {<<: [*bus, *keys]}
  extra_hosts: [host.docker.internal:host-gateway]

services:
  migrate:
    <<: *studybus
    build: .
    pull_policy: build
    command: [migrate]
    restart: "no"
    environment: {<<: [*bus, *database]}
    depends_on:
      nats: {condition: service_healthy}
      postgres: {condition: service_healthy}

  backup:
    <<: *service
    command: [rotate-backups, /backups, --keep, "14", --every-hours, "24"]
    environment: {<<: *database}
    volumes: [/tmp, backups:/backups]
    mem_limit: 1g
    healthcheck:
      <<: *health
      test: [CMD, sh, -c, "find /backups/last-run -mmin -1560 | grep -q ."]

  gateway:
    <<: *service
    command: [serve, gateway]
    environment: {<<: [*bus, *database], STUDYBUS_HOST: 0.0.0.0, STUDYBUS_OIDC_CLIENT_SECRET: null}
    ports: ["${WEB_ADDRESS:-127.0.0.1}:8420:8420"]
  history:
    <<: *service
    command: [serve, history]
    environment: {<<: [*bus, *database]}
  library:
    <<: *service
    command: [serve, library]
    environment: {<<: [*bus, *database]}
    mem_limit: 3g

  router: {<<: *agent, command: [serve, router]}
  tutor: {<<: *agent, command: [serve, tutor]}
  quiz: {<<: *agent, command: [serve, quiz]}
  analyst: {<<: *agent, command: [serve, analyst]}
  critic: {<<: *agent, command: [serve, critic]}
  researcher: {<<: *agent, command: [serve, researcher]}
  chat: {<<: *agent, command: [serve, chat]}
  planner: {<<: *agent, command: [serve, planner], environment: {<<: [*bus, *keys, *database]}}
  reviewer: {<<: *agent, command: [serve, reviewer], environment: {<<: [*bus, *keys, *database]}}

  nats:
    <<: *confined
    image: nats:2.14.5-alpine
    command: [nats-server, --config, /etc/nats/server.conf]
    environment:
      NATS_PASSWORD: ${NATS_PASSWORD:?run deploy/passwords.sh}
      GOMEMLIMIT: 900MiB
    volumes: [./deploy/base/nats:/etc/nats:ro, nats:/data]
    mem_limit: 1g
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8222/healthz"]

  postgres:
    <<: *confined
    image: postgres:17-alpine
    user: postgres
    command: [-c, max_connections=300]
    environment:
      POSTGRES_USER: studybus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?run deploy/passwords.sh}
    volumes: [postgres:/var/lib/postgresql/data]
    tmpfs: [/tmp, "/var/run/postgresql:uid=70,gid=70"]
    mem_limit: 2g
    healthcheck:
      <<: *health
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, studybus]

  jaeger:
    <<: *confined
    image: jaegertracing/jaeger:2.19.0
    command: [--config, /etc/jaeger/config.yaml]
    volumes: [./deploy/components/monitoring/jaeger:/etc/jaeger:ro]
    # It has no sign-in, so it stays on loopback.
    ports: ["127.0.0.1:16686:16686"]
    mem_limit: 1g
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:16686/"]

  prometheus:
    <<: *confined
    image: prom/prometheus:v3.13.1
    command:
      - --config.file=/etc/prometheus/compose.yml
      - --storage.tsdb.path=/prometheus
      - --storage.tsdb.retention.time=35d
    volumes: [./deploy/components/monitoring/prometheus:/etc/prometheus:ro, prometheus:/prometheus]
    mem_limit: 1g
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:9090/-/ready"]

  grafana:
    <<: *confined
    image: grafana/grafana:13.1.0
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?run deploy/passwords.sh}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
      GF_PLUGINS_PREINSTALL_DISABLED: "true"
    volumes:
      - ./deploy/components/monitoring/grafana/datasources.yml:/etc/grafana/provisioning/datasources/studybus.yml:ro
      - ./deploy/components/monitoring/grafana/providers.yml:/etc/grafana/provisioning/dashboards/studybus.yml:ro
      - ./deploy/components/monitoring/grafana/dashboards:/etc/grafana/dashboards:ro
      - grafana:/var/lib/grafana
    tmpfs: [/tmp]
    ports: ["127.0.0.1:3000:3000"]
    mem_limit: 1g
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:3000/api/health"]

volumes:
  backups:
  grafana:
  nats:
  postgres:
  prometheus:
