"""A sandbox provider for FastMCP's code mode.

server = FastMCP("shop", transforms=[code_mode()])
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from fastmcp.exceptions import ToolError
from fastmcp.experimental.transforms.code_mode import CodeMode
from fastmcp.tools import ToolResult
from fastmcp.utilities.types import Image
from mcp.types import TextContent

from . import Opaque, Sandbox, _adapting

__all__ = ["SandboxProvider", "code_mode"]


class SandboxProvider:
    """Runs each block of code in a fresh interpreter."""

    def __init__(self, sandbox: Sandbox | None = None) -> None:
        self.sandbox = sandbox or Sandbox()

    async def run(
        self,
        code: str,
        *,
        inputs: dict[str, Any] | None = None,
        external_functions: dict[str, Callable[..., Any]] | None = None,
    ) -> Any:
        """The code's value. If it also printed or showed something, a `ToolResult` with all of that."""
        functions = (external_functions or {}).items()
        tools = [_adapting.from_function(name, it, self.sandbox, awaited=True) for name, it in functions]
        outcome = await self.sandbox.run_async(code, inputs=inputs, tools=tools, check=False)
        if outcome.status != "ok":
            raise ToolError(_adapting.report(outcome))
        try:
            value = _adapting.to_json(outcome.value) if not outcome.value_error else None
            is_whole = not outcome.value_error and not isinstance(outcome.value, Opaque)
        except (TypeError, ValueError):
            value, is_whole = None, False
        images = [Image(data=it.data, format=it.media_type.removeprefix("image/")) for it in _adapting.images(outcome)]
        if is_whole and not images and not _adapting.printed(outcome):
            return value
        structured = value if is_whole and isinstance(value, dict) else None
        return ToolResult(
            [TextContent(type="text", text=_adapting.report(outcome)), *images], structured_content=structured
        )


def code_mode(sandbox: Sandbox | None = None, **options: Any) -> CodeMode:
    """FastMCP's `CodeMode`, on this sandbox and with a description of it. `options` are its other arguments."""
    provider = SandboxProvider(sandbox)
    mode = CodeMode(sandbox_provider=provider, **options)
    mode.execute_description = f"{mode._build_execute_description()}\n\n{_adapting.environment(provider.sandbox)}"
    return mode
