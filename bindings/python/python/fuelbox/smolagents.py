"""An executor for smolagents, and a `CodeAgent` whose prompt describes it.

agent = SandboxAgent(tools=[...], model=model, executor=SandboxExecutor(read="data"))
"""

from __future__ import annotations

import inspect
import io
from collections.abc import Mapping
from typing import Any

import PIL.Image
from smolagents import ActionStep, CodeAgent
from smolagents.local_python_executor import DEFAULT_MAX_LEN_OUTPUT, CodeOutput, InterpreterError, PythonExecutor
from smolagents.utils import truncate_content

from . import Display, Opaque, Sandbox, Session, Tool, ToolCall, ToolError, _adapting
from ._policy import StrPath

__all__ = ["SandboxAgent", "SandboxExecutor"]

_JSON_TYPES = {"string", "boolean", "integer", "number", "array", "object", "null"}


class SandboxExecutor(PythonExecutor):  # type: ignore[misc]
    """Runs an agent's steps in one session. Its tools and managed agents stay in this process, as host tools.

    It takes the arguments of `Sandbox`.
    """

    def __init__(self, policy: StrPath | Mapping[str, Any] | None = None, **options: Any) -> None:
        self._policy, self._own_tools, self._options = policy, list(options.pop("tools", ())), options
        self._agent_tools: dict[str, Any] = {}
        self._variables: dict[str, Any] = {}
        self._session: Session | None = None
        self.sandbox: Sandbox | None = None
        """There once the agent has started, for its change sets."""
        self.images: list[Display] = []
        """The pictures that the last step showed."""
        self.state = {"_print_outputs": ""}
        """Where the agent looks for what a failed step printed."""

    def send_tools(self, tools: dict[str, Any]) -> None:
        """The agent does this for each task. Other tools than last time start a new session."""
        if tools != self._agent_tools:
            self.cleanup()
            self._agent_tools = dict(tools)
        self._ready_session()

    def send_variables(self, variables: dict[str, Any]) -> None:
        if self._session and variables:
            self._session.run("", inputs=variables)
        self._variables.update(variables)

    def __call__(self, code_action: str) -> CodeOutput:
        answers: list[Any] = []
        self.state["_print_outputs"], self.images = "", []
        outcome = self._ready_session().run(code_action, context=answers, check=False)
        logs = self.state["_print_outputs"] = truncate_content(_adapting.printed(outcome), DEFAULT_MAX_LEN_OUTPUT)
        self.images = _adapting.images(outcome)
        if _adapting.is_spent(outcome):
            self.cleanup()
        if outcome.status != "ok":
            raise InterpreterError(truncate_content(_adapting.failure(outcome)))
        if answers:
            return CodeOutput(output=answers[0], logs=logs, is_final_answer=True)
        is_whole = outcome.value_error is None and not isinstance(outcome.value, Opaque)
        return CodeOutput(output=outcome.value if is_whole else outcome.repr, logs=logs, is_final_answer=False)

    def cleanup(self) -> None:
        """Ends the session. The next step starts another, with a new budget."""
        if self._session:
            self._session.close()
        self._session = None

    def _ready_session(self) -> Session:
        if self._session is None:
            tools = [_adapt(name, tool) for name, tool in self._agent_tools.items()]
            self.sandbox = Sandbox(self._policy, tools=self._own_tools + tools, **self._options)
            session = self.sandbox.session()
            session.run(
                _adapting.ending("final_answer") if "final_answer" in self._agent_tools else "", inputs=self._variables
            )
            self._session = session
        return self._session


class SandboxAgent(CodeAgent):  # type: ignore[misc]
    """A `CodeAgent` that is told the sandbox's modules, folders and limits, and sees the pictures that code shows."""

    def __init__(self, *args: Any, executor: SandboxExecutor | None = None, **options: Any) -> None:
        self._executor = executor or SandboxExecutor()
        super().__init__(*args, executor=self._executor, **options)
        self.step_callbacks.register(ActionStep, self._show_images)

    def initialize_system_prompt(self) -> str:
        self._executor.send_tools({**self.tools, **self.managed_agents})
        assert self._executor.sandbox is not None
        prompt: str = super().initialize_system_prompt()
        usual, environment = str(self.authorized_imports), _adapting.environment(self._executor.sandbox)
        return f"{prompt.replace(usual, 'those that the sandbox has.')}\n\nThe sandbox:\n{environment}"

    def _show_images(self, step: Any, **ignored: Any) -> None:
        shown, self._executor.images = self._executor.images, []
        if shown:
            step.observations_images = [
                *(step.observations_images or ()),
                *[PIL.Image.open(io.BytesIO(it.data)) for it in shown],
            ]


def _adapt(name: str, tool: Any) -> Tool:
    is_final = name == "final_answer"

    def call(_call: ToolCall, **arguments: Any) -> Any:
        try:
            result = tool(**arguments)
        except Exception as error:
            # smolagents' tools are written to tell the model what went wrong.
            raise ToolError(f"{type(error).__name__}: {error}") from error
        # The answer stays on this side, so it may be of any type.
        return _call.context.append(result) if is_final else result

    schema = {
        "type": "object",
        "properties": {parameter: _property(tool.inputs[parameter]) for parameter in _positions(tool)},
        "required": [parameter for parameter, details in tool.inputs.items() if not details.get("nullable")],
    }
    return Tool(call, name=name, description=tool.description, read_only=is_final, schema=schema)


def _positions(tool: Any) -> list[str]:
    """smolagents passes positional arguments on to `forward`, whose order need not be that of `inputs`."""
    declared = inspect.signature(tool.forward).parameters if hasattr(tool, "forward") else ()
    return list(dict.fromkeys([*(name for name in declared if name in tool.inputs), *tool.inputs]))


def _property(details: Mapping[str, Any]) -> dict[str, Any]:
    kinds = {details["type"]} if isinstance(details["type"], str) else set(details["type"])
    if not kinds <= _JSON_TYPES:
        return {}
    return {"type": sorted(kinds | {"null"} if details.get("nullable") else kinds)}
