# For `promtool test rules`. Each case lists all that fires, so an alert that fires wrongly fails it too.
rule_files: [../../deploy/components/monitoring/prometheus/alerts.yml]
evaluation_interval: 1m
tests:
  - name: a busy day, with a few failures, a burst, and a short loss of a NATS node
    interval: 1m
    input_series:
      - &up {series: 'up{job="studybus", service="tutor", instance="a"}', values: 1x90}
      - &ready {series: 'studybus_ready{service="tutor", instance="a"}', values: 1x90}
      - {series: 'up{job="studybus", service="tutor", instance="b"}', values: 1x10 0x80}
      - {series: 'studybus_requests_total{status="done", code=""}', values: 0+100x90}
      - {series: 'studybus_requests_total{status="declined", code="not_in_material"}', values: 0+50x90}
      - {series: 'studybus_requests_total{status="failed", code="budget_exceeded"}', values: 0+5x90}
      - {series: 'studybus_verdicts_total{agent="tutor", status="verified"}', values: 0+100x90}
      - {series: 'studybus_verdicts_total{agent="tutor", status="unchecked"}', values: 0+5x90}
      - {series: 'studybus_verdicts_total{agent="chat", status="unchecked"}', values: 0+100x90}
      - {series: 'studybus_hops_total{agent="tutor", outcome="dead_letter"}', values: 3x90}
      - {series: 'studybus_backlog{agent="tutor", instance="a"}', values: 200x66 900x3 200x20}
      - {series: 'studybus_backlog{agent="tutor", instance="b"}', values: 200x66 900x3 200x20}
      - {series: 'studybus_stream_fill_ratio{stream="STUDYBUS_HANDOFFS"}', values: 0.7x90}
      - {series: 'studybus_stream_missing_replicas{stream="STUDYBUS_HANDOFFS"}', values: 0x64 1x6 0x20}
      - {series: 'studybus_cost_usd_total{agent="tutor"}', values: 0+0.2x90}
    promql_expr_test:
      - expr: &firing count without (alertstate, severity) (ALERTS{alertstate="firing"})
        eval_time: 70m
        exp_samples: []

  - name: one failure in a quiet hour
    interval: 1m
    input_series:
      - *up
      - *ready
      - {series: 'studybus_requests_total{status="failed", code="model_rejected"}', values: 0x10 1x30}
    promql_expr_test:
      - {expr: *firing, eval_time: 18m, exp_samples: []}

  - name: nothing is scraped
    interval: 1m
    promql_expr_test:
      - {expr: *firing, eval_time: 5m, exp_samples: [{labels: '{alertname="StudybusUnseen"}', value: 1}]}

  - name: one service loses its database, and another its last pod
    interval: 1m
    input_series:
      - *up
      - *ready
      - {series: 'up{job="studybus", service="history"}', values: 1x90}
      - {series: 'studybus_ready{service="history"}', values: 1x10 0x80}
      - {series: 'up{job="studybus", service="library"}', values: 1x10 stale}
      - {series: 'studybus_ready{service="library"}', values: 1x10 stale}
    promql_expr_test:
      - {expr: *firing, eval_time: 12m, exp_samples: []}
      - expr: *firing
        eval_time: 80m
        exp_samples:
          - {labels: '{alertname="StudybusServiceDown", service="history"}', value: 1}
          - {labels: '{alertname="StudybusServiceDown", service="library"}', value: 1}

  - name: the model's key is revoked
    interval: 1m
    input_series:
      - *up
      - *ready
      - {series: 'studybus_requests_total{status="done", code=""}', values: 0+10x10 100x20}
      - {series: 'studybus_requests_total{status="failed", code="model_rejected"}', values: 0x10 10+10x20}
    promql_expr_test:
      - expr: *firing
        eval_time: 20m
        exp_samples:
          - {labels: '{alertname="StudybusModelRejects"}', value: 1}
          - {labels: '{alertname="StudybusRequestsFailing"}', value: 1}

  - name: the critic falls behind, and fails
    interval: 1m
    input_series:
      - *up
      - *ready
      - {series: 'studybus_backlog{agent="critic"}', values: 0+50x30}
      - {series: 'studybus_hops_total{agent="critic", outcome="dead_letter"}', values: 0x20 1x10}
      - {series: 'studybus_verdicts_total{agent="tutor", status="verified"}', values: 0+10x30}
      - {series: 'studybus_verdicts_total{agent="tutor", status="unchecked"}', values: 0+5x30}
    promql_expr_test:
      - expr: *firing
        eval_time: 30m
        exp_samples:
          - {labels: '{alertname="StudybusBacklog", agent="critic"}', value: 1}
          - {labels: '{alertname="StudybusDeadLetters", agent="critic"}', value: 1}
          - {labels: '{alertname="StudybusWorkUnchecked"}', value: 1}

  - name: a flood of work, on two NATS nodes
    interval: 1m
    input_series:
      - *up
      - *ready
      - {series: 'studybus_stream_fill_ratio{stream="STUDYBUS_HANDOFFS"}', values: 0.9x60}
      - {series: 'studybus_stream_missing_replicas{stream="STUDYBUS_HANDOFFS"}', values: 1x60}
      - {series: 'studybus_cost_usd_total{agent="tutor"}', values: 0+0.2x60}
      - {series: 'studybus_cost_usd_total{agent="critic"}', values: 0+0.2x60}
    promql_expr_test:
      - expr: *firing
        eval_time: 60m
        exp_samples:
          - {labels: '{alertname="StudybusReplicaMissing"}', value: 1}
          - {labels: '{alertname="StudybusSpending"}', value: 1}
          - {labels: '{alertname="StudybusStreamFilling", stream="STUDYBUS_HANDOFFS"}', value: 1}
