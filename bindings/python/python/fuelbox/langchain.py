"""Code mode for LangChain and LangGraph: the model gets one tool, and calls yours from its code.

agent = create_agent(model, middleware=[CodeModeMiddleware([...])], checkpointer=...)
"""

import asyncio
import contextlib
import typing
from collections.abc import Callable, Iterable, Iterator
from typing import Annotated, Any

from langchain.agents.middleware import AgentMiddleware, AgentState
from langchain.agents.middleware.types import PrivateStateAttr
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import BaseTool, InjectedToolArg, StructuredTool, ToolException
from langchain_core.tools import tool as make_tool
from langgraph.errors import GraphInterrupt
from langgraph.func import task
from langgraph.prebuilt import InjectedState, InjectedStore, ToolRuntime
from langgraph.types import Command, interrupt
from pydantic import ValidationError
from typing_extensions import NotRequired

from . import PENDING, InputError, Outcome, Sandbox, Session, Tool, ToolCall, ToolError, Waiting, _adapting
from ._schema import result_schema

__all__ = ["CodeModeMiddleware", "CodeModeState"]

# A step of a run, as the checkpointer keeps it: its `text` and `images`, and then `suspended` or `session`.
_Step = dict[str, Any]


class CodeModeState(AgentState[Any]):
    """The agent's state, with the saved session."""

    fuelbox_session: NotRequired[Annotated[bytes | None, PrivateStateAttr]]


class CodeModeMiddleware(AgentMiddleware[CodeModeState, Any]):
    """Turns `tools` into functions of the sandbox. The session is part of the graph's state, so it is checkpointed.

    `interrupt()` in a tool pauses the code at that call, and so does an approver that returns `PENDING`. In a graph of
    your own, give `self.tools` to a `ToolNode`, and derive your state from `CodeModeState`.
    """

    state_schema = CodeModeState

    def __init__(self, tools: Iterable[BaseTool | Callable[..., Any]] = (), sandbox: Sandbox | None = None) -> None:
        self.sandbox = sandbox or Sandbox()
        made = [tool if isinstance(tool, BaseTool) else make_tool(tool) for tool in tools]
        self._own = {_adapting.function_name(tool.name): tool for tool in made}
        self._functions = [self._function(name, tool) for name, tool in self._own.items()]
        description = _adapting.describe(self.sandbox, self._functions)
        self.tools = [StructuredTool.from_function(self._run, self._run_async, _adapting.NAME, description)]

    def _function(self, name: str, tool: BaseTool) -> Tool:
        function = getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run
        if typing.get_origin(returned := _hints(function).get("return")) is Command or returned is Command:
            raise InputError(f"tool '{name}' returns a Command, which code cannot apply; give it to the agent itself")
        schema: Any = tool.tool_call_schema
        is_whole = tool.response_format == "content"

        def call(_call: ToolCall, **arguments: Any) -> Any:
            runtime, is_async = _call.context
            if is_async:
                return _or_pending_async(_invoke_async(tool, arguments, runtime))
            try:
                return _invoke(tool, arguments, runtime)
            except GraphInterrupt:
                return PENDING

        return Tool(
            call,
            name=name,
            description=tool.description,
            schema=schema if isinstance(schema, dict) else schema.model_json_schema(),
            returns=result_schema(function, Command) if is_whole else {},
            timeout=_adapting.timeout_of(self.sandbox),
        )

    # LangGraph runs a node again from its start after an interrupt, but gives each finished task its earlier result.

    def _run(self, code: Annotated[str, "The program"], runtime: ToolRuntime[Any, Any]) -> Any:
        options: dict[str, Any] = {"tools": self._functions, "context": (runtime, False), "check": False}

        def start() -> _Step:
            saved = runtime.state.get("fuelbox_session")
            with self.sandbox.load(saved) if saved else self.sandbox.session() as session:
                return _step(session, session.run(code, **options))

        def resume(suspended: bytes) -> _Step:
            waiting = self.sandbox.waiting(suspended)
            try:
                is_approval = waiting.kind == "approval"
                answer = _ask(waiting) if is_approval else _invoke(self._own[waiting.name], waiting.arguments, runtime)
            except ToolError as error:
                answer = error
            with self.sandbox.session() as session:
                return _step(session, session.resume(suspended, answer, **options))

        if refusal := _refuse_unless_first(runtime):
            return refusal
        steps = [task(start)().result()]
        while "suspended" in steps[-1]:
            steps.append(task(resume)(steps[-1]["suspended"]).result())
        return _command(steps, runtime)

    async def _run_async(self, code: str, runtime: ToolRuntime[Any, Any]) -> Any:
        options: dict[str, Any] = {"tools": self._functions, "context": (runtime, True), "check": False}

        async def start() -> _Step:
            saved = runtime.state.get("fuelbox_session")
            with await self.sandbox.load_async(saved) if saved else self.sandbox.session() as session:
                return await asyncio.to_thread(_step, session, await session.run_async(code, **options))

        async def resume(suspended: bytes) -> _Step:
            waiting = self.sandbox.waiting(suspended)
            answer: Any
            try:
                if waiting.kind == "approval":
                    answer = _ask(waiting)
                else:
                    answer = await _invoke_async(self._own[waiting.name], waiting.arguments, runtime)
            except ToolError as error:
                answer = error
            with self.sandbox.session() as session:
                outcome = await session.resume_async(suspended, answer, **options)
                return await asyncio.to_thread(_step, session, outcome)

        if refusal := _refuse_unless_first(runtime):
            return refusal
        steps = [await task(start)()]
        while "suspended" in steps[-1]:
            steps.append(await task(resume)(steps[-1]["suspended"]))
        return _command(steps, runtime)


def _hints(function: Any) -> dict[str, Any]:
    try:
        return typing.get_type_hints(function, include_extras=True)
    except (NameError, TypeError):
        return {}


def _with_injected(tool: BaseTool, arguments: Any, runtime: ToolRuntime[Any, Any]) -> dict[str, Any]:
    """What a `ToolNode` would add. Code cannot choose any of it."""
    given: dict[str, Any] = _adapting.to_json(arguments)
    for name, hint in _hints(getattr(tool, "func", None) or getattr(tool, "coroutine", None) or tool._run).items():
        notes = [
            note() if isinstance(note, type) else note for note in getattr(hint, "__metadata__", ()) if _injects(note)
        ]
        if (typing.get_origin(hint) or hint) is ToolRuntime:
            given[name] = runtime
        elif notes and isinstance(notes[0], InjectedState):
            given[name] = runtime.state[notes[0].field] if notes[0].field else runtime.state
        elif notes and isinstance(notes[0], InjectedStore):
            given[name] = runtime.store
        elif notes:
            given.pop(name, None)
    return given


def _injects(note: Any) -> bool:
    return issubclass(note if isinstance(note, type) else type(note), InjectedToolArg)


@contextlib.contextmanager
def _telling_the_model() -> Iterator[None]:
    try:
        yield
    except (ToolException, ValidationError) as error:
        raise ToolError(str(error)) from error


def _invoke(tool: BaseTool, arguments: Any, runtime: ToolRuntime[Any, Any]) -> Any:
    with _telling_the_model():
        if getattr(tool, "func", True) is None:
            return asyncio.run(tool.ainvoke(_with_injected(tool, arguments, runtime)))
        return tool.invoke(_with_injected(tool, arguments, runtime))


async def _invoke_async(tool: BaseTool, arguments: Any, runtime: ToolRuntime[Any, Any]) -> Any:
    with _telling_the_model():
        return await tool.ainvoke(_with_injected(tool, arguments, runtime))


async def _or_pending_async(call: Any) -> Any:
    try:
        return await call
    except GraphInterrupt:
        return PENDING


def _ask(waiting: Waiting) -> bool:
    return interrupt({"approve": waiting.name, "arguments": _adapting.to_json(waiting.arguments)}) is True


def _refuse_unless_first(runtime: ToolRuntime[Any, Any]) -> ToolMessage | None:
    """Calls in one message run side by side, each on its own copy of the state."""
    asked = next((it for it in reversed(runtime.state["messages"]) if isinstance(it, AIMessage)), None)
    calls = [call["id"] for call in (asked.tool_calls if asked else ()) if call["name"] == _adapting.NAME]
    if runtime.tool_call_id not in calls[1:]:
        return None
    text = f"This code was not run: send one call of {_adapting.NAME} at a time."
    return ToolMessage(text, tool_call_id=runtime.tool_call_id, status="error")


def _step(session: Session, outcome: Outcome) -> _Step:
    images = [
        {"type": "image", "base64": _adapting.to_base64(image), "mime_type": image.media_type}
        for image in _adapting.images(outcome)
    ]
    if outcome.suspended:
        return {"text": outcome.stdout + outcome.stderr, "images": images, "suspended": outcome.suspended}
    saved = None if _adapting.is_spent(outcome) else session.dump()
    return {"text": _adapting.report(outcome), "images": images, "session": saved, "is_ok": outcome.status == "ok"}


def _command(steps: list[_Step], runtime: ToolRuntime[Any, Any]) -> Command[Any]:
    text, images = "".join(step["text"] for step in steps), [image for step in steps for image in step["images"]]
    message = ToolMessage(
        [{"type": "text", "text": text}, *images] if images else text,
        tool_call_id=runtime.tool_call_id,
        name=_adapting.NAME,
        status="success" if steps[-1]["is_ok"] else "error",
    )
    return Command(update={"messages": [message], "fuelbox_session": steps[-1]["session"]})
