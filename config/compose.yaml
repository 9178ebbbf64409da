# Two replicas on one S3 bucket, behind nginx. With the variables below in the environment:
#   docker compose -f config/compose.yaml up --build
name: skyboxd

x-confined: &confined
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped

x-replica: &replica
  <<: *confined
  build: ..
  environment:
    SKYBOXD_STORE: ${SKYBOXD_STORE:?s3://bucket/prefix}
    SKYBOXD_TOKEN: ${SKYBOXD_TOKEN:?a long random text}
    AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:?}
    AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:?}
    AWS_REGION:
    AWS_ENDPOINT_URL:
  volumes: [/data] # caches and scratch files only
  cpus: 2
  mem_limit: 4g
  stop_grace_period: 3m

services:
  skyboxd-1: *replica
  skyboxd-2: *replica

  nginx:
    <<: *confined
    image: nginx:stable
    user: "101:101"
    volumes: ["./nginx.conf:/etc/nginx/nginx.conf:ro", /tmp] # large replies wait there
    ports: ["127.0.0.1:8080:8080"] # plain HTTP: publish it through something that adds TLS
    mem_limit: 512m
    # nginx looks the replicas' addresses up once, so it restarts when they are replaced.
    depends_on:
      skyboxd-1: &healthy {condition: service_healthy, restart: true}
      skyboxd-2: *healthy
