"""The examples in the manual and the package's docstring."""

import doctest
import re
from pathlib import Path

import pytest
from conftest import ROOT

import fuelbox


def test_the_manuals_examples_run(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    manual = (ROOT / "docs/python-package.md").read_text(encoding="utf-8")
    for name in "data", "out":
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", manual, re.DOTALL)), {})
    assert (tmp_path / "out/notes.txt").read_text() == "hello"


@pytest.mark.parametrize("page", ["sessions", "pausing", "formulas"])
def test_a_guides_example_runs(page: str, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    text = (ROOT / f"docs/{page}.md").read_text(encoding="utf-8")
    example = "\n".join(re.findall(r"```python\n(.*?)```", text, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    assert "assert" in example
    exec(example, {})


def test_the_docstrings_example_runs() -> None:
    results = doctest.testmod(fuelbox)
    assert results.attempted and not results.failed


def test_the_tutorial_runs(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, capsys: pytest.CaptureFixture[str]) -> None:
    tutorial = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    exec("\n".join(re.findall(r"```python\n(.*?)```", tutorial, re.DOTALL)), {})
    assert re.findall(r"```diff\n(.*?)```", tutorial, re.DOTALL) == [capsys.readouterr().out.removesuffix("\n")]
