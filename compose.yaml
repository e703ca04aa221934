# Rungs on PostgreSQL. See docs/operating.md.
services:
  rungs:
    build: .
    environment:
      RUNGS_DB: postgres://rungs@postgres/rungs
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a secret of your own}
      # For a TLS proxy and OpenID Connect. Each is passed on only if it is set. See docs/access.md.
      RUNGS_PUBLIC_URL:
      RUNGS_SESSION_LIFETIME:
      RUNGS_OIDC_ISSUER:
      RUNGS_OIDC_CLIENT_ID:
      RUNGS_OIDC_CLIENT_SECRET:
      RUNGS_OIDC_ROLES:
      RUNGS_OIDC_SCOPES:
      RUNGS_OIDC_GROUPS_CLAIM:
      RUNGS_OIDC_NAME_CLAIM:
    ports:
      - "127.0.0.1:7864:7864"
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    stop_grace_period: 30s
    restart: unless-stopped

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: rungs
      POSTGRES_DB: rungs
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to a secret of your own}
    volumes:
      - ledger:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, because the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, rungs]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  ledger:
