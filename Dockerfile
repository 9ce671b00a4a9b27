FROM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION
# .ci/run runs this line as it stands, so it stays on one line.
RUN CGO_ENABLED=0 go build -trimpath -ldflags "-s -w -X github.com/sauerworld/sauerworld/internal/app.release=${VERSION}" -o sauerworld .
RUN mkdir -p /image/data && chown 65532:65532 /image/data && chmod 700 /image/data && mkdir -m 1777 /image/tmp

FROM scratch
COPY --from=build /image/ /
# For ACME, webhooks, and a MySQL server that is reached over TLS.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /src/sauerworld /usr/local/bin/sauerworld
USER 65532:65532
WORKDIR /data
VOLUME /data
EXPOSE 28787/tcp 28785/udp 28786/udp 8080/tcp
# The check reads the same SAUERWORLD_* variables as the server, but not its flags.
HEALTHCHECK --interval=30s --timeout=10s --start-period=30s CMD ["sauerworld", "health"]
ENTRYPOINT ["sauerworld"]
