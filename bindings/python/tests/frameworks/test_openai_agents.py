import base64
from dataclasses import dataclass
from typing import Any

import pytest
from agents import Agent, RunContextWrapper, Runner, function_tool, set_tracing_disabled
from agents.testing import ScriptedModel, assistant_message, function_call
from common import CHART, MODULES, PNG, needs_cpython, run_example

import fuelbox
from fuelbox import Sandbox
from fuelbox.openai_agents import code_tool

set_tracing_disabled(True)


def script(*steps: str) -> ScriptedModel:
    calls = [[function_call("run_python", {"code": code}, call_id=str(index))] for index, code in enumerate(steps)]
    return ScriptedModel([*calls, [assistant_message("done")]])


def outputs(result: Any) -> list[Any]:
    return [item.raw_item["output"] for item in result.new_items if item.type == "tool_call_output_item"]


def run(tool: Any, *steps: str, context: Any = None) -> list[Any]:
    return outputs(Runner.run_sync(Agent(name="analyst", model=script(*steps), tools=[tool]), "go", context=context))


@dataclass
class Order:
    id: int
    note: str | None


@function_tool
def order(context: RunContextWrapper[str], id: int = 1, note: str | None = None) -> Order:
    """Finds an order."""
    if id < 0:
        raise KeyError("s3cret")
    return Order(id, note or context.context)


def test_the_example() -> None:
    assert outputs(run_example("OpenAI Agents SDK", model=script("await price('tea') * 2"))["result"]) == ["9.0"]


def test_code_calls_the_tools_and_a_failure_is_no_result() -> None:
    tool = code_tool([order])
    first, failed, last = run(
        tool, "found = await order()\nfound.note", "await order(-1)", "found['id']", context="ada"
    )
    assert (first, last) == ("'ada'", "1")
    assert "ToolError: order() failed" in failed and "s3cret" not in failed
    assert (
        MODULES in tool.description
        and "async def order(id: int = 1, note: str | None = ...) -> Order" in tool.description
    )


def test_variables_last_for_one_run_or_one_conversation() -> None:
    alone, keyed = code_tool(), code_tool(conversation=lambda context: context.context)
    for tool in alone, keyed:
        run(tool, "secret = 7", context="ada")
        assert "NameError" in run(tool, "secret", context="bob")[0]
    assert "NameError" in run(alone, "secret", context="ada")[0] and run(keyed, "secret", context="ada") == ["7"]


def test_code_does_not_get_round_an_approval_or_a_guard() -> None:
    def refund(amount: int) -> str:
        return "paid"

    tools = [function_tool(refund, needs_approval=True)]
    assert "nobody to ask" in run(code_tool(tools), "await refund(1)")[0]
    assert run(code_tool(tools, Sandbox(approver=lambda it: it.arguments["amount"] < 9)), "await refund(1)") == [
        "'paid'"
    ]
    with pytest.raises(fuelbox.InputError, match="is_enabled"):
        code_tool([function_tool(refund, is_enabled=lambda *_: False)])


@needs_cpython
def test_pictures_reach_the_model() -> None:
    [(text, image)] = run(code_tool(sandbox=Sandbox(runtime="cpython")), CHART)
    assert (text["text"], base64.b64decode(image["image_url"].partition(",")[2])[:4]) == ("'drawn'", PNG)
