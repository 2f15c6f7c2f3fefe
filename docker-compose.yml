# Copy .env.example to .env, set POSTGRES_PASSWORD and your keys there, then: docker compose up --detach
name: tercet

services:
  tercet:
    build: .
    env_file: .env
    environment:
      # The password stays out of the URL, so that it needs no escaping.
      TERCET_DATABASE_URL: postgresql://tercet@postgres/tercet
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      TERCET_HOME: /var/lib/tercet
      TERCET_LISTEN: 0.0.0.0:8420
    ports:
      # For replicas, set TERCET_PORTS to a range such as 8420-8429.
      - 127.0.0.1:${TERCET_PORTS:-8420}:8420
    volumes:
      - home:/var/lib/tercet
    depends_on:
      postgres:
        condition: service_healthy
    # The health check comes with the image.
    restart: unless-stopped
    # Longer than TERCET_DRAIN_SECONDS, which is 20 by default.
    stop_grace_period: 1m
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: tercet
      POSTGRES_DB: tercet
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image first runs a temporary server on the socket alone.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=tercet]
      interval: 5s
      timeout: 3s
      retries: 12
    restart: unless-stopped

volumes:
  home:
  database:
