apiVersion: 1
providers:
  - name: studybus
    folder: studybus
    type: file
    options: {path: /etc/grafana/dashboards}
