# PostgreSQL, Temporal's development server, `serve` and two workers, on one machine. See docs/store.md.
name: unrepeat

x-environment: &environment
  UNREPEAT_STORE: postgres://unrepeat@postgres/unrepeat
  UNREPEAT_TEMPORAL: temporal:7233
  PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
  # Passed on where they are set.
  OPENAI_API_KEY:
  ANTHROPIC_API_KEY:
  GEMINI_API_KEY:

x-unrepeat: &unrepeat
  build: .
  init: true
  environment: *environment
  volumes:
    - ${JOBS:-./examples}:/data/jobs:ro
  depends_on:
    postgres:
      condition: service_healthy
    temporal:
      condition: service_healthy

x-service: &service
  <<: *unrepeat
  restart: unless-stopped
  # Longer than a worker's --grace, with the 10 seconds that follow it.
  stop_grace_period: 40s
  healthcheck:
    test: [CMD, node, -e, "fetch('http://127.0.0.1:4318/readyz').then(({ ok }) => process.exit(ok ? 0 : 1))"]
    interval: 10s
    timeout: 5s
    start_period: 30s

services:
  serve:
    <<: *service
    command: serve --host 0.0.0.0 --port 4318 --log-format json
    environment:
      <<: *environment
      UNREPEAT_TOKEN: ${UNREPEAT_TOKEN:?Set UNREPEAT_TOKEN}
      # Where it is set, UNREPEAT_TOKEN reaches only the proxy, OTLP, recall and outcomes.
      UNREPEAT_REVIEWER_TOKEN:
    ports:
      - 127.0.0.1:4318:4318

  worker:
    <<: *service
    command: worker --slots 16 --host 0.0.0.0 --port 4318 --log-format json
    deploy:
      replicas: 2

  # For `docker compose run --rm cli learn …`.
  cli:
    <<: *unrepeat
    profiles: [cli]

  postgres:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_USER: unrepeat
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # By TCP, since the server that first makes the database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, unrepeat]
      interval: 5s
      start_period: 30s

  temporal:
    image: temporalio/temporal:1.8.3
    restart: unless-stopped
    command: server start-dev --ip 0.0.0.0 --db-filename /home/temporal/temporal.db
    volumes:
      - temporal:/home/temporal
    ports:
      - 127.0.0.1:8233:8233
    healthcheck:
      test: [CMD, temporal, operator, namespace, describe, --namespace, default]
      interval: 5s
      start_period: 30s

volumes:
  postgres:
  temporal:
