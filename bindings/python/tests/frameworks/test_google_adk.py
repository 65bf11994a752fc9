import asyncio
import base64
from typing import Any

from common import CHART, MODULES, PNG, needs_cpython, run_example
from google.adk.agents import LlmAgent
from google.adk.code_executors.code_execution_utils import CodeExecutionInput, File
from google.adk.models import BaseLlm, LlmResponse
from google.adk.runners import InMemoryRunner
from google.adk.tools import FunctionTool, ToolContext
from google.genai import types

from fuelbox import Sandbox
from fuelbox.google_adk import SandboxCodeExecutor


class Echo(BaseLlm):
    """Sends the user's message as code, and then stops."""

    model: str = "scripted"
    instructions: str = ""

    async def generate_content_async(self, llm_request: Any, stream: bool = False) -> Any:
        self.instructions, last = llm_request.config.system_instruction, llm_request.contents[-1].parts[-1].text
        text = "done" if "tool_output" in last else f"```python\n{last}\n```"
        yield LlmResponse(content=types.ModelContent(text))


class Chat:
    def __init__(self, agent: LlmAgent) -> None:
        self.runner = InMemoryRunner(agent, app_name="app")
        self.runner.auto_create_session = True

    def send(self, code: str, user: str = "ada") -> str:
        async def run() -> list[Any]:
            return [
                it
                async for it in self.runner.run_async(
                    user_id=user, session_id="one", new_message=types.UserContent(code)
                )
            ]

        self.events = asyncio.run(run())
        parts = [part for event in self.events if event.content for part in event.content.parts]
        [result] = [part.code_execution_result for part in parts if part.code_execution_result]
        return result.output.removeprefix("Code execution result:\n").strip()


def chat_with(executor: SandboxCodeExecutor) -> Chat:
    return Chat(LlmAgent(name="analyst", model=Echo(), code_executor=executor, before_model_callback=executor.instruct))


def test_the_example() -> None:
    model = Echo()
    assert Chat(run_example("Google ADK", model=model)["agent"]).send("price('tea') * 2") == "9.0"
    assert MODULES in model.instructions and "def price(sku: str) -> float" in model.instructions


def test_each_users_session_has_its_own_variables() -> None:
    chat = chat_with(SandboxCodeExecutor())
    assert chat.send("import sys\nsecret = 7\nprint('careful', file=sys.stderr)\nsecret") == "careful\n7"
    assert chat.send("secret") == "7"
    assert "NameError" in chat.send("secret", user="bob")


def test_a_tools_changes_to_the_state_are_kept_and_a_confirmation_is_not_skipped() -> None:
    def remember(text: str, tool_context: ToolContext) -> str:
        earlier, tool_context.state["note"] = tool_context.state.get("note"), text
        return earlier

    def refund() -> None:
        raise AssertionError

    chat = chat_with(SandboxCodeExecutor(tools=[remember, FunctionTool(refund, require_confirmation=True)]))
    assert (chat.send("remember('a')"), chat.send("remember('b')")) == ("None", "'a'")
    assert "needs the user's confirmation" in chat.send("refund()")


def test_input_files_can_be_read() -> None:
    files = [File("data.csv", base64.b64encode(b"a,b").decode(), "text/csv")]

    class Invocation:
        artifact_service = None

    result = SandboxCodeExecutor().execute_code(Invocation(), CodeExecutionInput("open('data.csv').read()", files))
    assert (result.stdout, result.stderr) == ("'a,b'", "")


@needs_cpython
def test_pictures_become_artifacts() -> None:
    chat = chat_with(SandboxCodeExecutor(Sandbox(runtime="cpython")))
    chat.send(CHART)
    [name] = [name for event in chat.events for name in event.actions.artifact_delta]
    loading = chat.runner.artifact_service.load_artifact(app_name="app", user_id="ada", session_id="one", filename=name)
    assert asyncio.run(loading).inline_data.data[:4] == PNG
