# Turnkeep's production processes on one machine. Temporal here is its development server: see docs/operate/deployment.md.
name: turnkeep

x-environment: &environment
  DATABASE_URL: postgres://turnkeep:${POSTGRES_PASSWORD:?Set it to a password of letters and digits}@postgres/turnkeep
  TEMPORAL_ADDRESS: temporal:7233
  TURNKEEP_METRICS_HOST: 0.0.0.0
  TURNKEEP_METRICS_PORT: '9464'

x-turnkeep: &turnkeep
  build: .
  init: true
  environment: *environment
  volumes:
    - ${PACK:-./seeds/faq}:/pack:ro

x-server: &server
  <<: *turnkeep
  restart: unless-stopped
  # Above the gateway's 37 s. It must also be above the longest timeout of any tool.
  stop_grace_period: 60s
  depends_on:
    publish: { condition: service_completed_successfully }
    temporal: { condition: service_healthy }
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:9464/readyz').then((r) => process.exit(r.ok ? 0 : 1))"]
    interval: 10s
    start_period: 30s

services:
  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: turnkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, turnkeep]
      interval: 2s
      retries: 30

  temporal:
    image: temporalio/temporal:1.7.3
    restart: unless-stopped
    command: [server, start-dev, --ip, 0.0.0.0, --db-filename, /home/temporal/temporal.db]
    volumes:
      - temporal:/home/temporal
    ports:
      - 127.0.0.1:8233:8233
    healthcheck:
      test: [CMD, temporal, operator, cluster, health]
      interval: 2s
      retries: 30

  migrate:
    <<: *turnkeep
    command: [migrate]
    depends_on:
      postgres: { condition: service_healthy }

  publish:
    <<: *turnkeep
    command: [config, apply, /pack]
    depends_on:
      migrate: { condition: service_completed_successfully }

  worker:
    <<: *server
    command: [worker, /pack]

  gateway:
    <<: *server
    command: [gateway]
    environment:
      <<: *environment
      TURNKEEP_API_KEYS: ${TURNKEEP_API_KEYS:?Set it to a long random key}
      TURNKEEP_ADMIN_KEYS: ${TURNKEEP_ADMIN_KEYS:-}
    ports:
      - 127.0.0.1:8080:8080

volumes:
  postgres:
  temporal:
