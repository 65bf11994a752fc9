"""OpenTelemetry spans for runs and their tool calls.

box = fuelbox.Sandbox(tools=[...], audit=SpanSink())
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from typing import Any

from opentelemetry import trace

__all__ = ["SpanSink"]

_EVENTS = {
    "refusal": ("rule", "name"),
    "approval": ("name", "approved"),
    "change": ("kind", "size", "pending"),
}


@dataclass
class _Run:
    span: trace.Span
    calls: dict[int, trace.Span] = field(default_factory=dict)


class SpanSink:
    """An audit sink. A run's span is a child of the caller's current one, and each call's is a child of the run's.

    Args:
        tracer_provider: In place of the global one.
        content: Whether spans also hold paths, and the arguments and results of calls, as the audit log has them.
    """

    def __init__(self, tracer_provider: trace.TracerProvider | None = None, *, content: bool = False) -> None:
        self._tracer = trace.get_tracer("fuelbox", tracer_provider=tracer_provider)
        self._content = content
        self._runs: dict[str, _Run] = {}

    def __call__(self, record: dict[str, Any]) -> None:
        event, run = record["event"], self._runs.get(record["run"])
        if event == "start":
            attributes = _attributes(record, "run", "kind", "command", "code_sha256", "resumed", "subject")
            self._runs[record["run"]] = _Run(
                self._tracer.start_span(f"fuelbox {record['kind']}", attributes=attributes)
            )
        elif run is None:
            return
        elif event == "call":
            self._start_call(run, record)
        elif event == "result" and (span := run.calls.pop(record["call"], None)):
            span.set_attributes(_attributes(record, "status") | self._quoted(record, "result"))
            _end(span, record["status"] if record["status"] in ("failed", "unknown") else None)
        elif event == "run":
            self._end_run(self._runs.pop(record["run"]), record)
        elif event in _EVENTS:
            run.span.add_event(f"fuelbox.{event}", _attributes(record, *_EVENTS[event], *["path"] * self._content))

    def _start_call(self, run: _Run, record: dict[str, Any]) -> None:
        attributes = {
            "gen_ai.operation.name": "execute_tool",
            "gen_ai.tool.name": record["name"],
            **_attributes(record, "attempted_before"),
            **self._quoted(record, "arguments"),
        }
        parent = trace.set_span_in_context(run.span)
        run.calls[record["call"]] = self._tracer.start_span(
            f"execute_tool {record['name']}", parent, attributes=attributes
        )

    def _end_run(self, run: _Run, record: dict[str, Any]) -> None:
        for span in run.calls.values():
            span.end()
        usage = record.get("usage") or {}
        run.span.set_attributes(_attributes(record, "status", "replayed") | _attributes(usage, *usage))
        _end(run.span, None if record["status"] in ("ok", "suspended") else record.get("error") or record["status"])

    def _quoted(self, record: dict[str, Any], name: str) -> dict[str, str]:
        return {f"gen_ai.tool.call.{name}": json.dumps(record[name])} if self._content and name in record else {}


def _attributes(record: dict[str, Any], *names: str) -> dict[str, Any]:
    return {f"fuelbox.{name}": record[name] for name in names if record.get(name) is not None}


def _end(span: trace.Span, error: str | None) -> None:
    if error:
        span.set_attribute("error.type", error)
        span.set_status(trace.StatusCode.ERROR)
    span.end()
