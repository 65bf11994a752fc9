"""Code mode for Pydantic AI: the model gets one tool, and calls a toolset's tools from its code.

agent = Agent(model, toolsets=[CodeModeToolset(FunctionToolset([...]))])
"""

from __future__ import annotations

import uuid
from dataclasses import dataclass, field, replace
from typing import Any

from pydantic import TypeAdapter, ValidationError
from pydantic_ai import BinaryContent, RunContext, ToolDefinition, ToolDenied, ToolReturn
from pydantic_ai.exceptions import ApprovalRequired, CallDeferred, ModelRetry, ToolFailed
from pydantic_ai.messages import ToolCallPart
from pydantic_ai.tool_manager import ToolManager
from pydantic_ai.toolsets import ToolsetTool, WrapperToolset
from typing_extensions import TypedDict

from . import Sandbox, Tool, ToolCall, ToolError, _adapting

__all__ = ["CodeModeToolset"]


class _Arguments(TypedDict):
    code: str


@dataclass(kw_only=True)
class _CodeTool(ToolsetTool[Any]):
    inner: dict[str, ToolsetTool[Any]]
    functions: list[Tool]


@dataclass
class _Step:
    """One run of code. `shown` is what its tools have returned for the model to see."""

    manager: ToolManager[Any]
    shown: list[Any] = field(default_factory=list)


@dataclass
class CodeModeToolset(WrapperToolset[Any]):
    """Turns the tools of `wrapped` into async functions of the sandbox. Each conversation has a session.

    A tool that is declared to need approval, or to be external, stays a tool of the model's, so that the agent can
    defer it.
    """

    sandbox: Sandbox = field(default_factory=Sandbox)
    _conversations: Any = field(default=None, repr=False, kw_only=True)

    def __post_init__(self) -> None:
        # The agent copies its toolsets for each run, and the copies share this.
        self._conversations = self._conversations or _adapting.Conversations(self.sandbox)

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await self.wrapped.get_tools(ctx)
        inner = {
            name: it for name, it in tools.items() if it.tool_def.kind == "function" and not it.tool_def.defer_loading
        }
        functions = [self._function(name, tool.tool_def) for name, tool in inner.items()]
        definition = ToolDefinition(
            name=_adapting.NAME,
            description=_adapting.describe(self.sandbox, functions),
            parameters_json_schema=_adapting.PARAMETERS,
            sequential=True,
        )
        validator: Any = TypeAdapter(_Arguments).validator
        code = _CodeTool(
            toolset=self, tool_def=definition, max_retries=3, args_validator=validator, inner=inner, functions=functions
        )
        return {name: tool for name, tool in tools.items() if name not in inner} | {_adapting.NAME: code}

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if not isinstance(tool, _CodeTool):
            return await self.wrapped.call_tool(name, tool_args, ctx, tool)
        # The manager validates each call, and runs the hooks of the agent's capabilities around it.
        unapproved = replace(ctx, tool_call_approved=False)
        step = _Step(ToolManager(self.wrapped, root_capability=ctx.root_capability, ctx=unapproved, tools=tool.inner))
        conversation = self._conversations.get((ctx.user_id, ctx.conversation_id or ctx.run_id or uuid.uuid4()))
        outcome = await conversation.run_async(tool_args["code"], tools=tool.functions, context=step)
        step.shown += [BinaryContent(image.data, media_type=image.media_type) for image in _adapting.images(outcome)]
        return ToolReturn(_adapting.report(outcome), content=step.shown or None)

    def _function(self, name: str, definition: ToolDefinition) -> Tool:
        async def call(_call: ToolCall, **arguments: Any) -> Any:
            step: _Step = _call.context
            part = ToolCallPart(name, _adapting.to_json(arguments), _call.idempotency_key)
            try:
                result = await step.manager.handle_call(part, wrap_validation_errors=False)
            except (ApprovalRequired, CallDeferred):
                raise ToolError(f"{name}() was not called: it has to wait for someone, which code cannot do") from None
            except (ModelRetry, ToolFailed, ValidationError) as error:
                raise ToolError(str(error)) from error
            if isinstance(result, ToolDenied):
                raise ToolError(result.message)
            if isinstance(result, ToolReturn):
                step.shown += [result.content] if isinstance(result.content, str) else result.content or []
                result = result.return_value
            if isinstance(result, BinaryContent):
                step.shown.append(result)
                return result.data
            return _adapting.to_json(result)

        return Tool(
            call,
            name=_adapting.function_name(name),
            description=definition.description or "",
            schema=definition.parameters_json_schema,
            returns=definition.return_schema or {},
            timeout=_adapting.timeout_of(self.sandbox),
        )
