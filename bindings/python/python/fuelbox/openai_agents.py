"""Code mode for the OpenAI Agents SDK: the model gets one tool, and calls yours from its code.

agent = Agent(name="analyst", tools=[code_tool([...])])
"""

from __future__ import annotations

import copy
import json
import weakref
from collections.abc import Callable, Hashable, Iterable
from typing import Any

from agents import FunctionTool, ModelBehaviorError, ToolOutputImage, ToolOutputText, function_tool
from agents.tool import invoke_function_tool, set_function_tool_failure_error_function
from agents.tool_context import ToolContext

from . import InputError, Sandbox, Tool, ToolCall, ToolError, _adapting
from ._schema import result_schema

__all__ = ["code_tool"]


def code_tool(
    tools: Iterable[FunctionTool | Callable[..., Any]] = (),
    sandbox: Sandbox | None = None,
    *,
    conversation: Callable[[ToolContext[Any]], Hashable] | None = None,
) -> FunctionTool:
    """A tool that runs code, in which `tools` are async functions.

    Variables last for one run of the agent, or for all the runs to which `conversation` gives the same key. A tool that
    `needs_approval` is put to the sandbox's approver.
    """
    sandbox = sandbox or Sandbox()
    functions = [_function(it if isinstance(it, FunctionTool) else function_tool(it), sandbox) for it in tools]
    conversations = _adapting.Conversations(sandbox)

    async def run_python(context: ToolContext[Any], code: str) -> Any:
        """
        Args:
            code: The program
        """
        # The calls of one run share its `usage`, and nothing else does.
        key = conversation(context) if conversation else id(context.usage)
        if not conversation:
            weakref.finalize(context.usage, conversations.forget, key)
        outcome = await conversations.get(key).run_async(code, tools=functions, context=context)
        urls = [f"data:{image.media_type};base64,{_adapting.to_base64(image)}" for image in _adapting.images(outcome)]
        text = _adapting.report(outcome)
        return [ToolOutputText(text=text), *[ToolOutputImage(image_url=url) for url in urls]] if urls else text

    return function_tool(run_python, description_override=_adapting.describe(sandbox, functions))


def _function(original: FunctionTool, sandbox: Sandbox) -> Tool:
    if original.is_enabled is not True or original.tool_input_guardrails or original.tool_output_guardrails:
        raise InputError(f"tool '{original.name}' has guardrails or `is_enabled`; give it to the agent itself")
    # The SDK would return a failure as a sentence, which code would take for the result.
    tool = set_function_tool_failure_error_function(copy.copy(original), None)
    tool.timeout_behavior = "raise_exception"

    async def call(_call: ToolCall, **arguments: Any) -> Any:
        outer, text = _call.context, json.dumps(_adapting.to_json(arguments))
        context = ToolContext.from_agent_context(
            outer,
            _call.idempotency_key,
            agent=outer.agent,
            tool_name=tool.name,
            tool_arguments=text,
            run_config=outer.run_config,
        )
        try:
            return await invoke_function_tool(function_tool=tool, context=context, arguments=text)
        except ModelBehaviorError as error:
            raise ToolError(str(error)) from error
        except Exception as error:
            if explain := original._failure_error_function:
                message = explain(context, error)
                raise ToolError(message if isinstance(message, str) else await message) from error
            raise

    function = getattr(original, "__wrapped__", None)
    return Tool(
        call,
        name=_adapting.function_name(tool.name),
        description=tool.description,
        schema=_relaxed(tool.params_json_schema) if tool.strict_json_schema else tool.params_json_schema,
        returns=result_schema(function, ToolContext) if function else {},
        ask=tool.needs_approval is not False,
        timeout=_adapting.timeout_of(sandbox),
    )


def _relaxed(schema: Any) -> Any:
    """A strict schema requires even what has a default, and drops a default of `None`."""
    if not isinstance(schema, dict):
        return [*map(_relaxed, schema)] if isinstance(schema, list) else schema
    relaxed = {keyword: _relaxed(part) for keyword, part in schema.items()}
    if isinstance(schema.get("required"), list) and "properties" in schema:
        optional = [
            it
            for it, part in schema["properties"].items()
            if "default" in part or {"type": "null"} in part.get("anyOf", ())
        ]
        relaxed["required"] = [name for name in schema["required"] if name not in optional]
    return relaxed
