# From the top folder: docker build -f deploy/Dockerfile -t doorbuster .
FROM --platform=$BUILDPLATFORM golang:1.26 AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG TARGETOS TARGETARCH VERSION
RUN CGO_ENABLED=0 GOOS=$TARGETOS GOARCH=$TARGETARCH go build -trimpath -buildvcs=false \
    -ldflags "-s -w -X doorbuster/internal/cli.version=$VERSION" -o /doorbuster .

# Alpine has root certificates for webhooks, and wget for the health check.
FROM alpine:3
RUN adduser -D -H -u 10001 doorbuster && mkdir -m 700 /data && chown doorbuster /data
COPY --from=build /doorbuster /usr/local/bin/doorbuster
USER 10001
ENV DOORBUSTER_LISTEN=0.0.0.0:8080 DOORBUSTER_DATA_DIR=/data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=3s --start-period=30s CMD ["wget", "-qO", "/dev/null", "http://127.0.0.1:8080/readyz"]
ENTRYPOINT ["doorbuster"]
