from datetime import date
from typing import Any

from common import CHART, MODULES, PNG, needs_cpython, run_example
from pydantic import BaseModel
from pydantic_ai import Agent, BinaryContent, DeferredToolRequests, FunctionToolset, ModelRetry, RunContext
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from fuelbox import Sandbox
from fuelbox.pydantic_ai import CodeModeToolset


class Script(FunctionModel):
    """Sends each piece of code in turn, and then answers with what the last gave."""

    def __init__(self, *steps: str) -> None:
        self.steps, self.results = list(steps), []
        super().__init__(self.reply)

    def reply(self, messages: Any, info: Any) -> ModelResponse:
        self.tools, self.messages = {tool.name: tool.description for tool in info.function_tools}, messages
        self.results += [part.content for part in messages[-1].parts if isinstance(part, ToolReturnPart)]
        step = ToolCallPart("run_python", {"code": self.steps.pop(0)}) if self.steps else TextPart(self.results[-1])
        return ModelResponse([step])


class Order(BaseModel):
    id: int
    due: date


def orders(ctx: RunContext[str], since: date) -> list[Order]:
    """The customer's orders."""
    if since.year < 2000:
        raise ModelRetry("too long ago")
    return [Order(id=len(ctx.deps), due=since)]


def test_the_example() -> None:
    assert run_example("Pydantic AI", model=Script("await price('tea') * 2"))["result"].output == "9.0"


def test_code_calls_the_toolsets_tools_and_the_model_sees_each_failure() -> None:
    model = Script(
        "import datetime\nfound = await orders(datetime.date(2024, 1, 2))\nprint(found)",
        "await orders('1999-01-01')",
        "await orders(since=[])",
        "return found[0]['id']",
    )
    Agent(model, deps_type=str, toolsets=[CodeModeToolset(FunctionToolset([orders]))]).run_sync("go", deps="ada")
    assert model.results[0] == "[{'id': 3, 'due': '2024-01-02'}]"
    assert "ToolError: too long ago" in model.results[1] and "'since' must be str, not list" in model.results[2]
    assert model.results[3] == "3"
    [description] = model.tools.values()
    assert MODULES in description and "async def orders(since: str) -> list[Order]" in description


def test_variables_last_for_a_conversation_and_no_further() -> None:
    model = Script("secret = 7")
    agent = Agent(model, toolsets=[CodeModeToolset(FunctionToolset())])
    history = agent.run_sync("first").all_messages()
    model.steps = ["secret"]
    assert agent.run_sync("second", message_history=history).output == "7"
    model.steps = ["secret"]
    assert "NameError" in agent.run_sync("someone else").output


def test_code_does_not_get_round_an_approval() -> None:
    def refund() -> None:
        raise AssertionError

    tools = FunctionToolset()
    tools.add_function(refund, requires_approval=True)
    guarded = FunctionToolset([refund]).renamed({"pay-out": "refund"}).approval_required()
    for toolset, code, message in (
        (tools, "await refund()", "NameError"),
        (guarded, "await pay_out()", "was not called"),
    ):
        model = Script(code)
        Agent(model, toolsets=[CodeModeToolset(toolset)], output_type=[str, DeferredToolRequests]).run_sync("go")
        assert message in model.results[0] and ("refund" in model.tools) == (toolset is tools)


@needs_cpython
def test_pictures_reach_the_model() -> None:
    model = Script(CHART)
    Agent(model, toolsets=[CodeModeToolset(FunctionToolset(), Sandbox(runtime="cpython"))]).run_sync("go")
    contents = [part.content for part in model.messages[-1].parts if isinstance(part.content, list)]
    assert [it.data[:4] for content in contents for it in content if isinstance(it, BinaryContent)] == [PNG]
    assert "pandas" in model.tools["run_python"]
