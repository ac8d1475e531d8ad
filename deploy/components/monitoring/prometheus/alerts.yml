groups:
  - name: studybus
    rules:
      - alert: StudybusUnseen
        expr: absent(up{job="studybus"} == 1)
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: Prometheus reaches no studybus process, so no other alert can be trusted.

      # A service whose last replica is gone leaves no target, so it is remembered for a day.
      - alert: StudybusServiceDown
        expr: group by (service) (last_over_time(up{job="studybus"}[1d])) unless on (service) studybus_ready == 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: No replica of {{ $labels.service }} is ready. Look at its log, then at NATS and the database.

      - alert: StudybusRequestsFailing
        expr: |
          sum(increase(studybus_requests_total{status="failed",code!="spending_cap"}[10m]))
            > clamp_min(0.1 * sum(increase(studybus_requests_total[10m])), 3)
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: Over a tenth of requests fail. The Requests dashboard shows the causes.

      - alert: StudybusModelRejects
        expr: sum(increase(studybus_requests_total{code="model_rejected"}[10m])) > 2
        labels: {severity: critical}
        annotations:
          summary: The model's API rejects calls. Check the key, the models' names and the spending limit.

      - alert: StudybusBacklog
        expr: max by (agent) (studybus_backlog) > 300
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: Work piles up for {{ $labels.agent }}. Add replicas, or check the model's rate limit.

      - alert: StudybusDeadLetters
        expr: sum by (agent) (increase(studybus_hops_total{outcome="dead_letter"}[15m])) > 0
        labels: {severity: warning}
        annotations:
          summary: A message for {{ $labels.agent }} kept failing. See `studybus dead-letters --all`.

      - alert: StudybusWorkUnchecked
        expr: |
          sum(increase(studybus_verdicts_total{status="unchecked", agent!~"chat|reviewer"}[30m]))
            > clamp_min(0.2 * sum(increase(studybus_verdicts_total{agent!~"chat|reviewer"}[30m])), 5)
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Over a fifth of what learners get is unchecked. Look at the critic's log and its model.

      - alert: StudybusStreamFilling
        expr: max by (stream) (studybus_stream_fill_ratio) > 0.8
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: The stream {{ $labels.stream }} will soon refuse work. Raise STUDYBUS_STREAM_MB.

      - alert: StudybusReplicaMissing
        expr: max(studybus_stream_missing_replicas) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A NATS node is out of reach. The loss of another stops all work.

      - alert: StudybusSpending
        expr: sum(increase(studybus_cost_usd_total[1h])) > 20
        labels: {severity: warning}
        annotations:
          summary: Model calls cost over $20 in the last hour.
