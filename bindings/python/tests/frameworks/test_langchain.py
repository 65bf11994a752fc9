import asyncio
import base64
import uuid
from pathlib import Path
from typing import Annotated, Any

import pytest
from common import CHART, MODULES, PNG, needs_cpython, run_example
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, StateGraph
from langgraph.prebuilt import InjectedState, ToolNode, ToolRuntime
from langgraph.types import Command, interrupt

import fuelbox
from fuelbox import Sandbox
from fuelbox.langchain import CodeModeMiddleware, CodeModeState

THREAD = {"configurable": {"thread_id": "one"}}


def calls(*codes: str) -> AIMessage:
    return AIMessage(
        "", tool_calls=[{"name": "run_python", "args": {"code": it}, "id": str(uuid.uuid4())} for it in codes]
    )


class Echo(BaseChatModel):
    """Sends the user's message as code, or `code` in its place, and then answers with what that gave."""

    code: str = ""
    _llm_type = "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> "Echo":
        assert [it.name for it in tools] == ["run_python"]
        return self

    def _generate(self, messages: Any, *args: Any, **options: Any) -> ChatResult:
        last = messages[-1]
        reply = (
            AIMessage(last.content)
            if isinstance(last, ToolMessage)
            else calls(*(self.code or last.content).split("---"))
        )
        return ChatResult(generations=[ChatGeneration(message=reply)])


@pytest.fixture(params=["blocking", "async"])
def send(request: pytest.FixtureRequest) -> Any:
    def send(agent: Any, message: Any, config: Any = THREAD, **options: Any) -> Any:
        message = message if isinstance(message, Command) else {"messages": [message]}
        is_async = request.param == "async"
        state = (
            asyncio.run(agent.ainvoke(message, config, **options))
            if is_async
            else agent.invoke(message, config, **options)
        )
        return state["__interrupt__"][0].value if "__interrupt__" in state else state["messages"][-1].content

    return send


def agent_with(tools: list[Any], saver: Any = None, sandbox: Sandbox | None = None) -> Any:
    return create_agent(Echo(), middleware=[CodeModeMiddleware(tools, sandbox)], checkpointer=saver or InMemorySaver())


def test_the_example() -> None:
    names = run_example("LangChain and LangGraph", model=Echo(code="price('tea') * 2"))
    assert names["result"]["messages"][-1].content == "9.0"


def test_the_checkpointer_keeps_the_variables_of_each_thread(send: Any) -> None:
    saver = InMemorySaver()
    assert send(agent_with([], saver), "rows = [1]\nprint('made')") == "made"
    assert send(agent_with([], saver), "rows + [2]") == "[1, 2]"
    assert "NameError" in send(agent_with([], saver), "rows", {"configurable": {"thread_id": "two"}})


def test_tools_get_what_the_graph_injects_and_code_cannot_choose_it(send: Any) -> None:
    @tool
    async def whoami(runtime: ToolRuntime, messages: Annotated[list[Any], InjectedState("messages")]) -> list[Any]:
        """Who is asking."""
        return [runtime.config["configurable"]["thread_id"], len(messages)]

    def stock(sku: str) -> int:
        """How many there are."""
        raise ToolException(f"no {sku}") if sku == "gold" else KeyError("s3cret")

    agent = agent_with([whoami, stock])
    assert send(agent, "whoami()") == "['one', 2]"
    assert "unexpected keyword argument 'messages'" in send(agent, "whoami(messages=[])")
    assert "ToolError: no gold" in send(agent, "stock('gold')")
    assert "s3cret" not in send(agent, "stock('tea')")
    description = CodeModeMiddleware([whoami, stock]).tools[0].description
    assert (
        MODULES in description and "def stock(sku: str) -> int" in description and "def whoami() -> list" in description
    )


def test_an_interrupt_pauses_the_code_and_nothing_happens_twice(send: Any, state: Path) -> None:
    def note(text: str) -> None:
        """Writes it down."""
        done.append(text)

    def refund(amount: int) -> str:
        """Pays it back."""
        if interrupt(f"refund {amount}?") != "yes":
            raise ToolException("declined")
        done.append(amount)
        return "paid"

    done: list[Any] = []
    saver = InMemorySaver()

    def restarted() -> Any:
        return agent_with([note, refund], saver, Sandbox(state=state))

    code = "note('a')\nprint('first')\npaid = refund(1)\nnote('b')\n"
    code += "try: refund(2)\nexcept ToolError as no: print(no)\nrefund(3)"
    assert send(restarted(), code) == "refund 1?"
    assert send(restarted(), Command(resume="yes")) == "refund 2?"
    assert send(restarted(), Command(resume="no")) == "refund 3?"
    assert send(restarted(), Command(resume="yes")) == "first\ndeclined\n'paid'"
    assert done == ["a", 1, "b", 3]
    assert send(restarted(), "paid") == "'paid'"


def test_a_pending_approval_is_an_interrupt(send: Any, state: Path, folder: Path) -> None:
    agent = agent_with(
        [], sandbox=Sandbox(write=folder, state=state, ask="write_file", approver=lambda _: fuelbox.PENDING)
    )
    question = send(agent, "from pathlib import Path\nPath('a').write_text('x')")
    assert question == {"approve": "write_file", "arguments": {"path": "/workspace/a", "text": "x"}}
    assert send(agent, Command(resume=True)) == "1" and (folder / "a").read_text() == "x"


def test_of_two_calls_at_once_the_second_is_told_that_it_did_not_run(send: Any) -> None:
    agent = agent_with([])
    assert "was not run" in send(agent, "a = 1---b = 2")
    assert send(agent, "a, 'b' in globals()") == "(1, False)"


def test_a_spent_session_gives_way_to_a_new_one(send: Any) -> None:
    agent = agent_with([], sandbox=Sandbox({"session": {"output": 5}}))
    assert "A new session starts" in send(agent, "print('x' * 9)")
    assert send(agent, "print(1)") == "1"


def test_it_works_in_a_graph_of_ones_own() -> None:
    graph = StateGraph(CodeModeState).add_node(ToolNode(CodeModeMiddleware().tools)).add_edge(START, "tools")
    graph = graph.compile(InMemorySaver())
    graph.invoke({"messages": [calls("n = 6")]}, THREAD)
    assert graph.invoke({"messages": [calls("n * 7")]}, THREAD)["messages"][-1].content == "42"


@needs_cpython
def test_pictures_reach_the_model(send: Any) -> None:
    text, image = send(agent_with([], sandbox=Sandbox(runtime="cpython")), CHART)
    assert (text["text"], base64.b64decode(image["base64"])[:4]) == ("'drawn'", PNG)
