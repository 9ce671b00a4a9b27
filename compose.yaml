# Sauerworld with MySQL. Put a password of letters and digits in .env, then start:
#
#   echo "DB_PASSWORD=$(openssl rand -hex 16)" > .env && chmod 600 .env
#   docker compose up -d
#
# docs/hosting.md has the rest.
name: sauerworld

services:
  sauerworld:
    build: .
    # Published ports can hide peers' addresses, and the list is made of those.
    network_mode: host
    environment:
      SAUERWORLD_DB: mysql://sauerworld:${DB_PASSWORD:?set DB_PASSWORD in .env}@127.0.0.1:${DB_PORT:-3306}/sauerworld
      SAUERWORLD_PUBLIC_HOST: ${PUBLIC_HOST:-}
    volumes:
      - data:/data
    tmpfs:
      - /tmp
    read_only: true
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    ulimits:
      nofile: 65536
    stop_grace_period: 30s
    restart: unless-stopped
    logging: &bounded-logs
      driver: local
    depends_on:
      mysql:
        condition: service_healthy

  mysql:
    image: mysql:8.4
    command: [--mysqlx=OFF, --skip-log-bin, --innodb-buffer-pool-size=512M]
    environment:
      MYSQL_DATABASE: sauerworld
      MYSQL_USER: sauerworld
      MYSQL_PASSWORD: ${DB_PASSWORD:?set DB_PASSWORD in .env}
      MYSQL_RANDOM_ROOT_PASSWORD: "yes"
    ports:
      - 127.0.0.1:${DB_PORT:-3306}:3306
    volumes:
      - mysql:/var/lib/mysql
    healthcheck:
      # Over TCP, which stays closed until the first start has made the user.
      test: [CMD, mysqladmin, ping, --host=127.0.0.1, --silent]
      interval: 5s
      start_period: 2m
    restart: unless-stopped
    logging: *bounded-logs

volumes:
  data:
  mysql:
