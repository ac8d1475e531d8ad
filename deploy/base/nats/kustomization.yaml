resources: [nats.yaml]
configMapGenerator:
  - name: nats
    files: [server.conf, cluster.conf, publishers.conf]
