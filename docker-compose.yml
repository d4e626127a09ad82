# See docs/deploying.md. In short:
#   printf 'POSTGRES_PASSWORD=%s\nREDIS_PASSWORD=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) > .env
#   docker compose up --build --detach --wait --scale worker=2
#   docker compose exec web quillprint token add
name: quillprint

x-confined: &confined
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-quillprint: &quillprint
  <<: *confined
  build: .
  init: true
  environment:
    QUILLPRINT_DATABASE_URL: postgresql://quillprint:${POSTGRES_PASSWORD:?set it in .env}@postgres/quillprint
    QUILLPRINT_REDIS_URL: redis://:${REDIS_PASSWORD:?set it in .env}@redis/0
    QUILLPRINT_PUBLIC_HOSTS: ${QUILLPRINT_PUBLIC_HOSTS:-}
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_healthy}

services:
  web:
    <<: *quillprint
    command: [quillprint, web]
    networks: [inside, outside]
    ports: ["${QUILLPRINT_PUBLISH:-127.0.0.1:8000}:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 10s
      start_period: 30s

  worker:
    <<: *quillprint
    command: [quillprint, worker]
    networks: [inside]
    healthcheck:
      test: [CMD, quillprint, worker, --check]
      interval: 30s
      start_period: 30s

  postgres:
    <<: *confined
    image: postgres:17
    user: postgres
    networks: [inside]
    shm_size: 256mb
    environment:
      POSTGRES_USER: quillprint
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["store:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, quillprint]
      interval: 5s
      start_period: 30s

  # It needs no volume: whatever it loses is made again from PostgreSQL.
  redis:
    <<: *confined
    image: redis:8
    user: redis
    networks: [inside]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in .env}
    command:
      [
        redis-server,
        --requirepass, "${REDIS_PASSWORD:?set it in .env}",
        --save, "",
        --maxmemory, "${REDIS_MEMORY:-2gb}",
        --maxmemory-policy, volatile-lru,
      ]
    healthcheck:
      test: [CMD-SHELL, "redis-cli ping | grep -q PONG"]
      interval: 5s

networks:
  inside: {internal: true}
  outside: {}

volumes:
  store: {}
