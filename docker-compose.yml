# Intricacy in production. docs/deployment.md says what to put in .env.
name: intricacy

x-healthcheck: &healthcheck
  interval: 15s
  timeout: 10s
  retries: 5
  start_period: 60s

x-app: &app
  build:
    context: .
    args:
      EXTRAS: ${EXTRAS:-}
      TORCH_BACKEND: ${TORCH_BACKEND:-cpu}
  restart: unless-stopped
  init: true
  environment:
    INTRICACY_URL: https://${DOMAIN:?Set DOMAIN in .env}
    INTRICACY_DATA_DIR: /data
    SECRET_KEY: ${SECRET_KEY:?Set SECRET_KEY in .env}
    DATABASE_URL: postgres://intricacy:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@database:5432/intricacy
    REDIS_URL: redis://:${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}@broker:6379/0
    # These are passed on only if .env sets them.
    TIME_ZONE:
    INTRICACY_START_RATE:
    INTRICACY_SWEEP_SECONDS:
    INTRICACY_SETTLE_SECONDS:
    INTRICACY_LEASE_SECONDS:
    INTRICACY_JOB_SECONDS:
    INTRICACY_BACKBONE:
    S3_BUCKET:
    AWS_ENDPOINT_URL:
    AWS_DEFAULT_REGION:
    AWS_ACCESS_KEY_ID:
    AWS_SECRET_ACCESS_KEY:
    AWS_SESSION_TOKEN:
    AWS_CA_BUNDLE:
    AWS_EC2_METADATA_DISABLED:
    AWS_REQUEST_CHECKSUM_CALCULATION:
    AWS_RESPONSE_CHECKSUM_VALIDATION:
  volumes:
    - data:/data

x-after-web: &after-web
  # The web server brings the tables up to date before it answers.
  web:
    condition: service_healthy

services:
  proxy:
    image: caddy:2
    restart: unless-stopped
    # Caddy tells browsers to use HTTP/3, which is UDP.
    ports: ["80:80", "443:443", "443:443/udp"]
    environment:
      DOMAIN: ${DOMAIN:?Set DOMAIN in .env}
      UPSTREAM: web:8000
    volumes:
      - ./deploy/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    depends_on: *after-web
    healthcheck:
      <<: *healthcheck
      test: [CMD, nc, -z, 127.0.0.1, "443"]

  web:
    <<: *app
    command: [intricacy, serve, --web-only, --host, 0.0.0.0, --port, "8000"]
    depends_on:
      database:
        condition: service_healthy
    healthcheck:
      <<: *healthcheck
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8000/health/database/"]

  worker:
    <<: *app
    command: [celery, --app=intricacy_web, worker, --pool=prefork, --concurrency=2]
    depends_on: *after-web
    healthcheck:
      <<: *healthcheck
      test: [CMD, curl, --fail, --silent, -HHost:localhost, "http://web:8000/health/worker/"]

  sweep:
    <<: *app
    command: [celery, --app=intricacy_web, beat, --scheduler=celery.beat:Scheduler]
    depends_on: *after-web
    healthcheck:
      <<: *healthcheck
      test: [CMD, curl, --fail, --silent, -HHost:localhost, "http://web:8000/health/broker/"]

  database:
    image: postgres:17
    restart: unless-stopped
    # Terse: the details of an error quote the row, which may hold a participant's outside ID.
    command: [postgres, -c, log_error_verbosity=terse, -c, log_min_error_statement=panic]
    shm_size: 256mb
    environment:
      POSTGRES_USER: intricacy
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *healthcheck
      test: [CMD, pg_isready, --host=127.0.0.1, --port=5432]

  broker:
    image: redis:7
    restart: unless-stopped
    # It stores nothing: the database says what work is owed.
    command: [redis-server, --port, "6379", --save, "", --requirepass, "${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?Set REDIS_PASSWORD in .env}
    healthcheck:
      <<: *healthcheck
      test: [CMD, redis-cli, -p, "6379", ping]

networks:
  default:
    # On a network without it, Docker relays every IPv6 visitor from one address of its own.
    enable_ipv6: ${IPV6:-true}
    ipam:
      config:
        - subnet: fd6b:27c1:9e04::/64 # private, chosen at random

volumes:
  certificates:
  data:
  database:
