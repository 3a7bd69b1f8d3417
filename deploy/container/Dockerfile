# All seven workers and the CLI in one image. From the repository's root:
#   docker build -f deploy/container/Dockerfile -t lootworks .

FROM debian:12-slim AS build
RUN apt-get update && apt-get install --yes --no-install-recommends \
    build-essential cmake file ninja-build pkg-config \
    libcurl4-openssl-dev libjansson-dev libmicrohttpd-dev libprotobuf-c-dev libprotobuf-dev \
    libsasl2-dev libsodium-dev libsqlite3-dev libssl-dev libutf8proc-dev libyaml-dev \
    libglib2.0-dev libzstd-dev zlib1g-dev protobuf-c-compiler protobuf-compiler
COPY . /source
RUN cmake -S /source -B /build -G Ninja -DLW_TESTS=OFF && cmake --build /build --target package

FROM debian:12-slim
RUN --mount=from=build,source=/build,target=/build \
    apt-get update && \
    apt-get install --yes --no-install-recommends ca-certificates /build/lootworks_*.deb && \
    rm -rf /var/lib/apt/lists/* && \
    install -d -o 10001 -g 10001 -m 700 /var/lib/lootworks
USER 10001:10001
ENV LOOTWORKS_HTTP_LISTEN=0.0.0.0:9700 XDG_CACHE_HOME=/var/lib/lootworks/cache
EXPOSE 9700
CMD ["lootworks", "--help"]
