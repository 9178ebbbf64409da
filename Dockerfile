# docker build -t skyboxd .
# docker run --read-only -p 8080:8080 -v skies:/data skyboxd
ARG BASE=debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/install-packages scripts/packages.txt scripts/
RUN scripts/install-packages build
COPY . .
RUN make -j"$(nproc)" build/skyboxd && strip build/skyboxd \
    && scripts/linked-packages build/skyboxd >build/packages

FROM ${BASE}
COPY --from=build /src/build/packages /usr/share/skyboxd/packages
# Mesa is loaded at run time rather than linked, and the certificates are for S3.
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive xargs --arg-file /usr/share/skyboxd/packages \
        apt-get install -qq --no-install-recommends libegl-mesa0 libgl1-mesa-dri ca-certificates \
    && apt-get clean && rm -rf /var/lib/apt/lists/* \
    && groupadd --gid 10001 skyboxd \
    && useradd --uid 10001 --gid 10001 --no-log-init --home-dir /data --shell /bin/false skyboxd \
    && install -d -o skyboxd -g skyboxd -m 700 /data
COPY --from=build /src/build/skyboxd /usr/local/bin/
COPY LICENSE /usr/share/skyboxd/

# The daemon writes under /data alone. NVIDIA's runtime gives a container EGL only for `graphics`.
ENV SKYBOXD_LISTEN=0.0.0.0:8080 SKYBOXD_DATA=/data NVIDIA_DRIVER_CAPABILITIES=graphics,utility
USER 10001:10001
WORKDIR /data
VOLUME /data
EXPOSE 8080
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["skyboxd", "--health"]
ENTRYPOINT ["skyboxd"]
