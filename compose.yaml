# A web process and two workers on one machine. Untried: see docs/scaling.md.
# Put POSTGRES_PASSWORD (letters and digits) and any VENUS_* settings in .env.

x-venus: &venus
  build: .
  restart: unless-stopped
  env_file: .env
  environment:
    VENUS_DATA_DIR: /data
    VENUS_DATABASE_URL: postgresql://venus:${POSTGRES_PASSWORD:?Set it in .env}@postgres/venus
    VENUS_REDIS_URL: redis://redis:6379/0
  # The shared data folder holds the secret key, and the photos unless VENUS_S3_* is set.
  volumes: [data:/data, weights:/weights]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *venus
    command: venus serve --host 0.0.0.0 --no-worker
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/readyz')"]
      start_period: 60s

  worker:
    <<: *venus
    command: venus worker
    deploy: {replicas: 2}

  postgres:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: venus
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U venus
      interval: 5s

  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]
    healthcheck:
      test: redis-cli ping
      interval: 5s

volumes:
  data:
  weights:
  postgres:
