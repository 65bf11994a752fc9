import asyncio
from typing import Any

import pytest
from common import run_example
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from fuelbox import Sandbox, ToolError
from fuelbox.opentelemetry import SpanSink


def price(sku: str) -> float:
    if sku != "tea":
        raise ToolError("no such product")
    return 4.5


@pytest.fixture
def provider() -> Any:
    provider = TracerProvider()
    provider.exporter = InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(provider.exporter))
    return provider


def test_the_example(provider: Any) -> None:
    run_example("OpenTelemetry", provider=provider, price=price)
    assert [span.name for span in provider.exporter.get_finished_spans()] == ["execute_tool price", "fuelbox run"]


@pytest.mark.parametrize("is_async", [False, True])
def test_a_run_is_a_child_of_the_callers_span_and_its_calls_are_its_children(provider: Any, is_async: bool) -> None:
    box, code = Sandbox(tools=[price], audit=SpanSink(provider)), "price('tea'), price('s3cret')"
    with provider.get_tracer("test").start_as_current_span("request"):
        outcome = asyncio.run(box.run_async(code, check=False)) if is_async else box.run(code, check=False)
    good, bad, run, request = spans = provider.exporter.get_finished_spans()
    assert [span.parent.span_id for span in spans[:3]] == [run.context.span_id] * 2 + [request.context.span_id]
    assert [span.status.is_ok for span in (good, bad, run)] == [True, False, False]
    assert (run.attributes["error.type"], run.attributes["fuelbox.fuel"]) == ("ToolError", outcome.usage.fuel)
    assert not any("s3cret" in span.to_json() for span in spans)


def test_content_is_there_if_it_is_asked_for(provider: Any) -> None:
    Sandbox(tools=[price], audit=SpanSink(provider, content=True)).run("price('tea'), open('/a')", check=False)
    call, run = provider.exporter.get_finished_spans()
    assert [call.attributes[f"gen_ai.tool.call.{it}"] for it in ("arguments", "result")] == ['{"sku": "tea"}', "4.5"]
    assert dict(run.events[0].attributes) == {"fuelbox.rule": "mounts", "fuelbox.path": "/a"}
