import os
from typing import Any

os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

import dspy
import pytest
from common import CHART, MODULES, PNG, needs_cpython, run_example
from dspy.primitives.code_interpreter import CodeExecutionError, CodeInterpreterError, FinalOutput
from dspy.utils import DummyLM

from fuelbox import Sandbox
from fuelbox.dspy import InterpreterFactory, SandboxInterpreter


def script(*steps: str) -> Any:
    return DummyLM([{"plan": "Next.", "code": step} for step in steps])


def test_the_example() -> None:
    model = script("SUBMIT(sum(price(sku) for sku in basket))")
    with dspy.context(lm=model):
        assert run_example("DSPy")["result"].total == 7.5
    prompt = model.history[0]["messages"][0]["content"]
    assert MODULES in prompt and "import dspy" not in prompt


def test_steps_share_variables_and_the_model_sees_each_failure() -> None:
    async def stock(sku: str) -> int:
        raise KeyError(sku)

    steps = [
        "words = text.split()\nprint(len(words))",
        "stock('gold')",
        "def (",
        "SUBMIT(llm_query(words[0]))",
        "SUBMIT('a', count=len(words))",
    ]
    helper = DummyLM([{"answer": "fine"}])
    rlm = dspy.RLM("text -> label, count: int", tools=[stock], sub_lm=helper, interpreter_factory=InterpreterFactory())
    rlm = rlm.deepcopy()
    with dspy.context(lm=script(*steps)):
        result = rlm(text="one two")
    assert (result.label, result.count, len(rlm.sub_lm.history)) == ("a", 2, 1)
    for step, text in zip(
        result.trajectory, ["2", "KeyError: 'gold'", "SyntaxError", "missing required argument 'count'"]
    ):
        assert text in step["output"]


def test_it_keeps_to_the_protocol() -> None:
    interpreter = SandboxInterpreter()
    assert interpreter.execute("x = n + 1", {"n": 1}) is None
    interpreter.tools["twice"] = lambda n: n * 2
    assert interpreter.execute("SUBMIT(twice(x))\nprint('never')") == FinalOutput({"output": 4})
    with pytest.raises(CodeExecutionError, match="ZeroDivisionError"):
        interpreter.execute("1 / 0")
    interpreter.shutdown()
    with pytest.raises(CodeInterpreterError):
        interpreter.execute("x")


@needs_cpython
def test_pictures_reach_the_caller() -> None:
    shown: list[Any] = []
    InterpreterFactory(Sandbox(runtime="cpython"), shown.append)().execute(CHART)
    assert [display.data[:4] for display in shown] == [PNG]
