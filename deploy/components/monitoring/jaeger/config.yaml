# Keeps the latest traces in memory. To keep them longer, send the spans to a tracing backend of your own.
receivers:
  otlp:
    protocols:
      http: {endpoint: "0.0.0.0:4318"}
exporters:
  jaeger_storage_exporter: {trace_storage: latest}
extensions:
  jaeger_storage:
    backends:
      latest:
        memory: {max_traces: 5000}
  jaeger_query:
    storage: {traces: latest}
    http: {endpoint: "0.0.0.0:16686"}
service:
  extensions: [jaeger_storage, jaeger_query]
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [jaeger_storage_exporter]
