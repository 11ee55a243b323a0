# A scheduler, a runner on a cron schedule and an S3 server; with the profile `spark`, a Spark cluster too.
# docs/clusters.md shows how to use it.
name: phrasemill

x-service: &service
  build: {context: ., target: plain}
  user: "1000:1000"
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-spark: &spark
  <<: *service
  build: {context: ., target: spark}
  profiles: [spark]

x-s3: &s3
  AWS_ACCESS_KEY_ID: phrasemill
  AWS_SECRET_ACCESS_KEY: ${S3_SECRET:?choose a password for the S3 server, and put S3_SECRET=... in .env}
  AWS_ENDPOINT_URL: http://s3:8333
  AWS_DEFAULT_REGION: us-east-1
  AWS_EC2_METADATA_DISABLED: "true"

x-health: &health
  interval: 10s
  timeout: 10s
  start_period: 60s

services:
  scheduler:
    <<: *service
    command: phrasemill scheduler --address 0.0.0.0 --port 8082 --state-dir /data/scheduler
    ports: ["127.0.0.1:8082:8082"]
    volumes: ["scheduler:/data"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8082/api/is_pause_enabled"]

  s3:
    <<: *service
    # Its inner parts ask for no password, so only S3 listens beyond the container.
    command: >-
      weed server -dir=/data -ip=127.0.0.1 -master.telemetry=false -master.volumeSizeLimitMB=1024 -volume.max=0
      -master.port=9333 -master.port.grpc=19333 -volume.port=9340 -volume.port.grpc=19340
      -filer.port=8888 -filer.port.grpc=18888
      -s3 -s3.ip.bind=0.0.0.0 -s3.port=8333 -s3.port.grpc=18333 -s3.port.iceberg=0
    environment: *s3
    ports: ["127.0.0.1:8333:8333"]
    volumes: ["s3:/data"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8333/healthz"]

  bucket:
    <<: *service
    restart: "no"
    command:
      - python
      - -c
      - |
        import boto3
        s3 = boto3.client("s3")
        if "phrasemill" not in [bucket["Name"] for bucket in s3.list_buckets()["Buckets"]]:
            s3.create_bucket(Bucket="phrasemill")
    environment: *s3
    depends_on:
      s3: {condition: service_healthy}

  runner:
    <<: *service
    build: {context: ., target: spark}
    command: yacron --config /etc/phrasemill/cron.yaml
    environment:
      <<: *s3
      ENGINE: ${ENGINE:-local}
      LUIGI_CONFIG_PATH: /etc/phrasemill/luigi.cfg
    ports: ["127.0.0.1:4040:4040"]
    volumes: ["runner:/data", "./docker:/etc/phrasemill:ro"]
    depends_on:
      scheduler: {condition: service_healthy}
      bucket: {condition: service_completed_successfully}
      spark-worker: {condition: service_healthy, required: false}
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8079/status"]

  spark-master:
    <<: *spark
    command: spark-class org.apache.spark.deploy.master.Master --host spark-master --port 7077 --webui-port 8080
    environment:
      SPARK_MASTER_OPTS: -Dspark.master.rest.enabled=false
    ports: ["127.0.0.1:8080:8080"]
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8080/json/"]

  spark-worker:
    <<: *spark
    command: >-
      spark-class org.apache.spark.deploy.worker.Worker --cores 2 --memory 2g --webui-port 8081
      --work-dir /data/executors spark://spark-master:7077
    environment:
      <<: *s3
      SPARK_WORKER_OPTS: -Dspark.worker.cleanup.enabled=true
    deploy: {replicas: 2}
    depends_on:
      spark-master: {condition: service_healthy}
    healthcheck:
      <<: *health
      test: [CMD, curl, --fail, --silent, "http://127.0.0.1:8081/json/"]

volumes:
  scheduler:
  s3:
  runner:
