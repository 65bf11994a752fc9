"""A code executor for Google's Agent Development Kit.

executor = SandboxCodeExecutor(tools=[...])
agent = LlmAgent(name="analyst", model=model, code_executor=executor, before_model_callback=executor.instruct)
"""

from __future__ import annotations

import uuid
from collections.abc import Callable, Iterable
from typing import Any

from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.invocation_context import InvocationContext
from google.adk.code_executors import BaseCodeExecutor
from google.adk.code_executors.code_execution_utils import CodeExecutionInput, CodeExecutionResult, File
from google.adk.models.llm_request import LlmRequest
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.function_tool import FunctionTool
from google.adk.tools.tool_context import ToolContext
from pydantic import PrivateAttr

from . import InputError, Sandbox, Tool, ToolCall, ToolError, _adapting
from ._schema import result_schema

__all__ = ["SandboxCodeExecutor"]

_WRITE_FILES = """
def _write(files):
    import base64, os
    for name, content in files.items():
        with open(f"/tmp/{os.path.basename(name)}", "wb") as file:
            file.write(base64.b64decode(content) if isinstance(content, str) else content)
    if os.getcwd() == "/":
        os.chdir("/tmp")
_write(_files)
del _write, _files
"""


class SandboxCodeExecutor(BaseCodeExecutor):
    """Runs the model's code blocks, with a session for each of ADK's. `tools` become functions of the sandbox.

    Give `instruct` to the agent as its `before_model_callback`. Pictures are saved as artifacts, and input files are
    put in `/tmp`. Other arguments are those of `BaseCodeExecutor`.
    """

    stateful: bool = True
    _sandbox: Sandbox = PrivateAttr()
    _functions: list[Tool] = PrivateAttr()
    _conversations: _adapting.Conversations = PrivateAttr()
    # What tools have done to the state and the artifacts, by invocation, until an event can carry it.
    _actions: dict[str, list[Any]] = PrivateAttr(default_factory=dict)

    def __init__(
        self, sandbox: Sandbox | None = None, tools: Iterable[BaseTool | Callable[..., Any]] = (), **options: Any
    ) -> None:
        super().__init__(**options)
        self._sandbox = sandbox or Sandbox()
        self._conversations = _adapting.Conversations(self._sandbox)
        self._functions = [self._function(it if isinstance(it, BaseTool) else FunctionTool(it)) for it in tools]

    def instruct(self, callback_context: CallbackContext, llm_request: LlmRequest) -> None:
        """Tells the model how to run code and what it gets, and records what tools have done to the state."""
        for actions in self._actions.pop(callback_context.invocation_id, ()):
            callback_context.state.update(actions.state_delta)
            callback_context.actions.artifact_delta.update(actions.artifact_delta)
        start, end = self.code_block_delimiters[0]
        how = f"Write a block like this to run Python 3.13 in a sandbox and get its output:\n{start}print(1 + 1){end}"
        llm_request.append_instructions([how, self._sandbox.prompt(self._functions)])

    def execute_code(
        self, invocation_context: InvocationContext, code_execution_input: CodeExecutionInput
    ) -> CodeExecutionResult:
        key = code_execution_input.execution_id
        conversation = self._conversations.get(key) if key else _adapting.Conversation(self._sandbox)
        if files := {file.name: file.content for file in code_execution_input.input_files}:
            conversation.run(_WRITE_FILES, inputs={"_files": files}).check()
        outcome = conversation.run(
            code_execution_input.code, tools=self._functions, context=invocation_context, timeout=self.timeout_seconds
        )
        images = _adapting.images(outcome) if invocation_context.artifact_service else []
        pictures = [
            File(f"picture-{uuid.uuid4().hex[:8]}.{it.media_type.removeprefix('image/')}", it.data, it.media_type)
            for it in images
        ]
        # ADK takes anything on stderr for a failure, and then shows nothing else.
        if outcome.status == "ok":
            return CodeExecutionResult(stdout=_adapting.report(outcome), output_files=pictures, exit_code=0)
        return CodeExecutionResult(stderr=_adapting.report(outcome), output_files=pictures, exit_code=1)

    def _function(self, tool: BaseTool) -> Tool:
        declaration = tool._get_declaration()
        if declaration is None or tool.is_long_running:
            raise InputError(f"code cannot call the tool '{tool.name}'; give it to the agent itself")
        schema = declaration.parameters_json_schema
        if schema is None and declaration.parameters:
            schema = declaration.parameters.json_schema.model_dump(mode="json", by_alias=True, exclude_none=True)

        async def call(_call: ToolCall, **arguments: Any) -> Any:
            context = ToolContext(_call.context, function_call_id=_call.idempotency_key)
            arguments = _adapting.to_json(arguments)
            if await tool.check_require_confirmation(arguments, context):
                raise ToolError(
                    f"{tool.name}() was not called: it needs the user's confirmation, which code cannot get"
                )
            try:
                return await tool.run_async(args=arguments, tool_context=context)
            finally:
                if context.actions.state_delta or context.actions.artifact_delta:
                    self._actions.setdefault(context.invocation_id, []).append(context.actions)

        return Tool(
            call,
            name=_adapting.function_name(tool.name),
            description=tool.description,
            schema=schema or {},
            returns=result_schema(tool.func, ToolContext) if isinstance(tool, FunctionTool) else {},
            timeout=_adapting.timeout_of(self._sandbox),
            awaited=False,
        )
