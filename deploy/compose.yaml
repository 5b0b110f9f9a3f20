# PORTAL_URL=https://portal.example.edu POSTGRES_PASSWORD=… docker compose -f deploy/compose.yaml up -d --build
# The portal is published on the host's loopback, for nginx.conf to serve.
name: opinion-portal

x-portal: &portal
  build: {context: .., dockerfile: deploy/Dockerfile}
  init: true
  restart: unless-stopped
  environment:
    PORTAL_URL: ${PORTAL_URL:-}
    DATABASE_URL: postgres://portal@postgres/portal
    PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    REDIS_URL: redis://redis:6379/0
  volumes: [data:/data]
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *portal
    # Any peer is believed to be the proxy, so the port must stay on loopback.
    command: [serve, --host, 0.0.0.0, --proxy, "*"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/healthz')"]
      start_period: 60s
  worker:
    <<: *portal
    command: [worker]
    deploy: {replicas: 2}
  postgres:
    image: postgres:15
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: portal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, portal]
      interval: 5s
      retries: 24
  redis:
    image: redis:7
    restart: unless-stopped
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:
