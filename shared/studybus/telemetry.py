"""Spans. A request has one trace whether or not a collector is set, so ids are always made."""

import os
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache

from opentelemetry import context, trace
from opentelemetry.trace import NonRecordingSpan, Span, SpanContext, SpanKind, StatusCode, TraceFlags, Tracer
from opentelemetry.util.types import AttributeValue

Attributes = Mapping[str, AttributeValue]
_TRACEPARENT = re.compile(r"[^-]{2}-([0-9a-fA-F]{32})-([0-9a-fA-F]{16})-([0-9a-fA-F]{2})(?:-.*)?")
current_tracer: ContextVar[Tracer | None] = ContextVar("current_tracer", default=None)
"""Several services may share a process, each under its own `service.name`."""


@contextmanager
def span(
    name: str, attributes: Attributes | None = None, *, parent: str | None = None, kind: SpanKind = SpanKind.INTERNAL
) -> Iterator[Span]:
    """A child of the current span, or of the `traceparent` given as `parent`.

    An error is recorded by its type alone, as its message may hold a learner's words.
    """
    above = parse_traceparent(parent)
    outer = trace.set_span_in_context(NonRecordingSpan(above)) if above else None
    started = (current_tracer.get() or _default_tracer()).start_span(name, outer, kind, attributes)
    token = context.attach(trace.set_span_in_context(started))
    try:
        yield started
    except Exception as error:
        mark_failed(started, getattr(error, "code", None) or type(error).__name__)
        raise
    finally:
        context.detach(token)
        started.end()


def mark_failed(failed: Span, error_type: object) -> None:
    failed.set_attribute("error.type", str(error_type))
    failed.set_status(StatusCode.ERROR)


def traceparent() -> str | None:
    """The current span, as the W3C header."""
    return traceparent_of(trace.get_current_span())


def traceparent_of(named: Span) -> str | None:
    ids = named.get_span_context()
    return f"00-{ids.trace_id:032x}-{ids.span_id:016x}-{ids.trace_flags:02x}" if ids.is_valid else None


def new_traceparent(above: str | None) -> str:
    """For when no span is recorded: in the trace of `above` if that is valid, else in a new one."""
    outer = parse_traceparent(above)
    return f"00-{f'{outer.trace_id:032x}' if outer else os.urandom(16).hex()}-{os.urandom(8).hex()}-01"


def parse_traceparent(header: str | None) -> SpanContext | None:
    parts = _TRACEPARENT.fullmatch(header.strip()) if header else None
    if parts is None:
        return None
    parsed = SpanContext(int(parts[1], 16), int(parts[2], 16), True, TraceFlags(int(parts[3], 16)))
    return parsed if parsed.is_valid else None


class Tracing:
    """Exports spans over OTLP where the standard `OTEL_*` variables name a collector."""

    def __init__(self) -> None:
        self._processor = None
        endpoint = os.environ.get("OTEL_EXPORTER_OTLP_TRACES_ENDPOINT") or os.environ.get("OTEL_EXPORTER_OTLP_ENDPOINT")
        if endpoint and os.environ.get("OTEL_TRACES_EXPORTER") != "none":
            from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
            from opentelemetry.sdk.trace.export import BatchSpanProcessor

            self._processor = BatchSpanProcessor(OTLPSpanExporter())

    def tracer(self, service: str) -> Tracer:
        if self._processor is None:
            return _default_tracer()
        from opentelemetry.sdk.resources import Resource
        from opentelemetry.sdk.trace import TracerProvider

        resource = Resource.create({"service.name": f"studybus-{service}"})
        provider = TracerProvider(resource=resource, shutdown_on_exit=False)
        provider.add_span_processor(self._processor)
        return provider.get_tracer("studybus")

    def close(self) -> None:
        if self._processor is not None:
            self._processor.shutdown()  # type: ignore[no-untyped-call]


@cache
def _default_tracer() -> Tracer:
    return trace.get_tracer("studybus")
