"""An interpreter for DSPy's `RLM`.

rlm = dspy.RLM("context, question -> answer", interpreter_factory=InterpreterFactory())
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from dspy.primitives.code_interpreter import CodeExecutionError, CodeInterpreterError, FinalOutput

from . import Display, InputError, Sandbox, Session, Tool, ToolCall, _adapting
from ._values import to_plain

__all__ = ["InterpreterFactory", "SandboxInterpreter"]


class SandboxInterpreter:
    """A `CodeInterpreter` that keeps its variables in one session. `on_display` gets each picture that is shown."""

    def __init__(
        self,
        sandbox: Sandbox | None = None,
        tools: dict[str, Callable[..., Any]] | None = None,
        on_display: Callable[[Display], object] | None = None,
    ) -> None:
        self.sandbox, self.tools, self._on_display = sandbox or Sandbox(), dict(tools or {}), on_display
        self.output_fields: list[dict[str, Any]] | None = None
        """The parameters of `SUBMIT`, which `RLM` sets."""
        self._session: Session | None = None
        self._is_shut_down = False

    def provide_dspy(self) -> None:
        """`RLM` then offers the model no sub-agents."""
        raise CodeExecutionError("the package dspy cannot be imported in the sandbox")

    def start(self) -> None:
        if self._is_shut_down:
            raise CodeInterpreterError("the interpreter has been shut down")
        if self._session is None:
            self._session = self.sandbox.session()
            self._session.run(_adapting.ending("SUBMIT"), tools=[self._submit()])

    def execute(self, code: str, variables: dict[str, Any] | None = None) -> Any:
        self.start()
        assert self._session is not None
        answers: list[Any] = []
        tools = [_adapting.from_function(name, it, self.sandbox, awaited=False) for name, it in self.tools.items()]
        try:
            outcome = self._session.run(
                code, inputs=variables, tools=[*tools, self._submit()], context=answers, check=False
            )
        except InputError as error:
            raise CodeInterpreterError(str(error)) from error
        for image in _adapting.images(outcome) if self._on_display else ():
            self._on_display(image)  # type: ignore[misc]
        if _adapting.is_spent(outcome):
            self._session = None
        if outcome.status != "ok":
            is_syntax = outcome.error and outcome.error.kind in ("SyntaxError", "IndentationError")
            raise (SyntaxError if is_syntax else CodeExecutionError)(_adapting.report(outcome))
        if answers:
            return FinalOutput(answers[0])
        text = _adapting.report(outcome)
        return None if text == "None" and not outcome.stdout else text

    def shutdown(self) -> None:
        self._session, self._is_shut_down = None, True

    def _submit(self) -> Tool:
        def submit(_call: ToolCall, **outputs: Any) -> None:
            _call.context.append(to_plain(outputs))

        names = [field["name"] for field in self.output_fields or [{"name": "output"}]]
        schema = {"properties": dict.fromkeys(names, {}), "required": names}
        return Tool(submit, name="SUBMIT", read_only=True, schema=schema)


class InterpreterFactory:
    """What `RLM` takes as its `interpreter_factory`. It also tells the model the modules, folders and limits."""

    def __init__(self, sandbox: Sandbox | None = None, on_display: Callable[[Display], object] | None = None) -> None:
        self.sandbox, self._on_display = sandbox or Sandbox(), on_display
        self.execution_instructions = _adapting.environment(self.sandbox)

    def __call__(self) -> SandboxInterpreter:
        return SandboxInterpreter(self.sandbox, on_display=self._on_display)

    def __deepcopy__(self, memo: object) -> InterpreterFactory:
        """DSPy's optimisers copy a program, and the copies can share a sandbox."""
        return self
