"""The executor, under the real smolagents with a scripted model."""

import runpy
import sys
from pathlib import Path
from typing import Any

import pytest
import smolagents
from common import CHART, MODULES, needs_cpython, run_example
from conftest import ROOT

import fuelbox
from fuelbox.smolagents import SandboxAgent, SandboxExecutor

EXAMPLE = runpy.run_path(str(ROOT / "examples/python/smolagents_agent.py"))


def agent_for(steps: list[str], executor: SandboxExecutor | None = None, **options: Any) -> Any:
    model, executor = EXAMPLE["ScriptedModel"](steps), executor or SandboxExecutor(fuel=10**9)
    return smolagents.CodeAgent([EXAMPLE["price"]], model, executor=executor, verbosity_level=-1, **options)


def test_steps_share_variables_and_the_model_sees_each_failure() -> None:
    steps = [
        "total = price('tea') * count\nprint('so far', total)\ntotal",
        "print('before')\nprice('gold')",
        "total = 0\nwhile True: pass",
        "open('/elsewhere', 'w')",
        "try:\n    final_answer(answer={'total': total})\nexcept Exception:\n    pass\nprice('never reached')",
    ]
    agent = agent_for(steps)
    assert agent.run("task", additional_args={"count": 2}) == {"total": 9.0}
    first, *failed, _ = agent.memory.steps[1:]
    assert first.observations == "Execution logs:\nso far 9.0\nLast output from code snippet:\n9.0"
    assert failed[0].observations == "Execution logs:\nbefore\n"
    for step, text in zip(failed, ["KeyError: 'gold'", "fuel", "/elsewhere"], strict=True):
        assert text in str(step.error)


def test_the_last_step_commits_and_the_next_task_goes_on_from_it(folder: Path) -> None:
    steps = ["x = 1\nopen('a.txt', 'w').write('done')\nfinal_answer(None)", "final_answer(x + y)"]
    agent = agent_for(steps, SandboxExecutor(write=folder))
    assert agent.run("first") is None
    assert (folder / "a.txt").read_text() == "done"
    assert agent.run("second", reset=False, additional_args={"y": 2}) == 3


def test_a_managed_agent_is_a_tool() -> None:
    helper = agent_for(["final_answer(price('cake'))"], name="helper", description="Looks up prices.")
    assert "3.0" in agent_for(["final_answer(helper(task='cake?'))"], managed_agents=[helper]).run("task")


def test_the_policy_binds_the_agents_tools() -> None:
    executor = SandboxExecutor(ask="price", approver=lambda question: question.arguments["sku"] == "tea")
    agent = agent_for(["price('cake')", "final_answer(price('tea'))"], executor)
    assert agent.run("task") == 4.5
    assert "approv" in str(agent.memory.steps[1].error)


def test_a_variable_that_cannot_enter_stops_the_task_at_once() -> None:
    with pytest.raises(fuelbox.InputError, match="input 'handle'"):
        agent_for([]).run("task", additional_args={"handle": object()})


def test_the_example(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setattr(sys, "argv", ["example"])
    EXAMPLE["main"]()
    printed = capsys.readouterr().out
    assert printed.endswith("answer: 18.0\n")
    assert "hidden-by-default" not in printed


def test_the_examples_flag_asks_for_the_hosted_model(monkeypatch: pytest.MonkeyPatch) -> None:
    def stand_in(model_id: str) -> Any:
        asked.append(model_id)
        return EXAMPLE["ScriptedModel"](["final_answer(1)"])

    asked: list[str] = []
    monkeypatch.setitem(EXAMPLE["main"].__globals__, "InferenceClientModel", stand_in)
    monkeypatch.setattr(sys, "argv", ["example", "--model", "some/model"])
    EXAMPLE["main"]()
    assert asked == ["some/model"]


def test_positions_are_those_of_the_function() -> None:
    @smolagents.tool
    def move(source: str | None, target: str) -> str:
        """Moves.

        Args:
            source: From.
            target: To.
        """
        return f"{source} to {target}"

    class Copy(smolagents.Tool):
        name, description, output_type = "copy", "Copies.", "string"
        inputs = {name: {"type": "string", "description": name} for name in ("target", "source")}

        def forward(self, source: str, target: str) -> str:
            return f"{source} to {target}"

    executor = SandboxExecutor()
    executor.send_tools({"move": move, "copy": Copy()})
    assert executor("move('A', 'B'), copy('A', 'B')").output == ("A to B", "A to B")


def test_the_model_is_told_what_a_listing_left_out(folder: Path) -> None:
    (folder / ".env").write_text("A=1")
    agent = agent_for(["import os\nprint(os.listdir(), end='')", "final_answer(1)"], SandboxExecutor(read=folder))
    agent.run("task")
    assert "[]\nnote: left out of the folders that were listed: 1 hidden entry" in agent.memory.steps[1].observations


def test_the_manuals_example_is_told_the_real_modules_and_may_answer_with_a_view() -> None:
    names = run_example("smolagents", model=EXAMPLE["ScriptedModel"](["final_answer({'tea': price('tea')}.keys())"]))
    assert names["result"] == ["tea"]
    assert MODULES in names["agent"].system_prompt and "'queue', 'random'" not in names["agent"].system_prompt


@needs_cpython
def test_pictures_reach_the_model() -> None:
    model = EXAMPLE["ScriptedModel"]([CHART, "final_answer(1)"])
    agent = SandboxAgent([], model, executor=SandboxExecutor(runtime="cpython"), verbosity_level=-1)
    agent.run("task")
    assert [image.format for image in agent.memory.steps[1].observations_images] == ["PNG"]
