import asyncio
import base64
from typing import Any

from common import CHART, MODULES, PNG, needs_cpython, run_example
from fastmcp import Client, FastMCP

from fuelbox import Sandbox
from fuelbox.fastmcp import SandboxProvider, code_mode


def execute(server: FastMCP, code: str) -> Any:
    async def call() -> Any:
        async with Client(server) as client:
            return await client.call_tool("execute", {"code": code}, raise_on_error=False)

    return asyncio.run(call())


def shop() -> FastMCP:
    return run_example("FastMCP")["server"]


def test_the_example() -> None:
    code = "found = await call_tool('price', {'sku': 'tea'})\nreturn {'total': found['result'] * 2}"
    assert execute(shop(), code).structured_content == {"total": 9.0}


def test_output_and_failures_reach_the_client() -> None:
    assert execute(shop(), "print('so far')\nreturn range(2)").content[0].text == "so far\nrange(0, 2)"
    for code, message in (
        ("await call_tool('cost', {})", "Unknown tool: cost"),
        ("import socket", "ModuleNotFoundError"),
    ):
        result = execute(shop(), code)
        assert result.is_error and message in result.content[0].text


def test_the_description_keeps_fastmcps_and_adds_the_sandboxs() -> None:
    [description] = [tool.description for tool in asyncio.run(shop().list_tools()) if tool.name == "execute"]
    assert "call_tool(" in description and MODULES in description


def test_the_provider_takes_inputs_and_any_function() -> None:
    functions = {"add": lambda a, b: a + b}
    assert (
        asyncio.run(SandboxProvider().run("return await add(n, b=2)", inputs={"n": 1}, external_functions=functions))
        == 3
    )


@needs_cpython
def test_pictures_reach_the_model() -> None:
    text, image = execute(FastMCP("charts", transforms=[code_mode(Sandbox(runtime="cpython"))]), CHART).content
    assert (text.text, base64.b64decode(image.data)[:4]) == ("'drawn'", PNG)
