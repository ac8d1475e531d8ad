"""Prometheus metrics. No label holds a learner's name or words."""

from typing import get_args

from prometheus_client import Counter, Gauge, Histogram, disable_created_metrics

from studybus.contracts.artifacts import Verdict
from studybus.contracts.records import Usage
from studybus.contracts.tasks import BUILT_IN_TASKS

disable_created_metrics()  # type: ignore[no-untyped-call]

_SECONDS = (0.01, 0.05, 0.25, 1, 2.5, 5, 10, 30, 60, 180, 600)
_FAILURES = ("depth_exceeded", "budget_exceeded", "deadline_exceeded", "model_unavailable", "model_rejected")

hops = Counter("studybus_hops", "Hops, by how they ended: ok, error, aborted or dead_letter", ["agent", "outcome"])
hop_seconds = Histogram("studybus_hop_duration_seconds", "Time in one hop", ["agent"], buckets=_SECONDS)
hop_depth = Histogram("studybus_hop_depth", "Depth of each hop", ["agent"], buckets=(0, 1, 2, 3, 4, 6))
model_calls = Counter("studybus_model_calls", "Model calls, failed attempts included", ["agent"])
tokens = Counter("studybus_tokens", "Tokens, by kind: input, cached or output", ["agent", "kind"])
cost = Counter("studybus_cost_usd", "Cost of model calls whose price is known", ["agent"])
requests = Counter("studybus_requests", "Finished requests", ["status", "code"])
request_seconds = Histogram("studybus_request_duration_seconds", "From publishing to finished", buckets=_SECONDS)
verdicts = Counter("studybus_verdicts", "Artifacts delivered", ["agent", "status"])
backlog = Gauge("studybus_backlog", "Messages waiting or in hand", ["agent"])
listening = Gauge("studybus_agent_listening", "1 where some replica takes the agent's messages", ["agent"])
stream_fill = Gauge("studybus_stream_fill_ratio", "Share in use of a stream that refuses work when full", ["stream"])
stream_missing = Gauge("studybus_stream_missing_replicas", "Copies of a stream that are out of reach", ["stream"])
ready = Gauge("studybus_ready", "1 where this process would pass /readyz")


def expect(agent: str) -> None:
    """Starts an agent's series at zero, so that a rate sees the first error."""
    for outcome in ("ok", "error", "aborted", "dead_letter"):
        hops.labels(agent, outcome)
    count_usage(agent, Usage())


def expect_outcomes() -> None:
    """The same for what history counts."""
    requests.labels("done", "")
    requests.labels("declined", "not_in_material")
    for code in _FAILURES:
        requests.labels("failed", code)
    for agent in BUILT_IN_TASKS:
        for status in get_args(Verdict.model_fields["status"].annotation):
            verdicts.labels(agent, status)


def count_usage(agent: str, usage: Usage) -> None:
    model_calls.labels(agent).inc(usage.model_calls)
    tokens.labels(agent, "input").inc(usage.input_tokens)
    tokens.labels(agent, "cached").inc(usage.cached_tokens)
    tokens.labels(agent, "output").inc(usage.output_tokens)
    cost.labels(agent).inc(usage.cost_usd or 0)
