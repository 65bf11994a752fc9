"""WASI programs."""

import asyncio
import subprocess
from pathlib import Path

import pytest
from conftest import ROOT

import fuelbox
from fuelbox import Sandbox


@pytest.fixture(scope="module")
def shell(tmp_path_factory: pytest.TempPathFactory) -> Path:
    module, source = tmp_path_factory.mktemp("wasi") / "shell.wasm", ROOT / "tests/wasi/programs/shell.rs"
    subprocess.run(["rustc", "--edition=2024", "--target=wasm32-wasip2", "-o", module, source], check=True)
    return module


def test_a_module_is_a_path_or_bytes(shell: Path, folder: Path) -> None:
    box = Sandbox(write=folder)
    assert box.exec(shell, ["stdin", "write a 1"], stdin="é").stdout == "é"
    assert box.session().exec(str(shell), ["cat a"]).stdout == "1"
    assert asyncio.run(box.exec_async(shell.read_bytes(), ["args"])).stdout == "program.wasm\nargs\n"
    assert Sandbox(isolate=True).exec(shell, ["echo confined"]).stdout == "confined\n"


def test_each_failure_has_its_exception(box: Sandbox, shell: Path) -> None:
    assert box.exec(shell, ["exit 1"], check=False).error.exit_code == 1
    with pytest.raises(fuelbox.CodeError, match="give_up"):
        box.exec(shell, ["panic"])
    with pytest.raises(fuelbox.LimitError, match="fuel"):
        box.exec(shell, ["spin"], fuel=10**6)
    with pytest.raises(fuelbox.LimitError) as raised:
        Sandbox({"wasi": {"size": "1KiB"}}).exec(shell)
    assert (raised.value.limit.scope, raised.value.limit.name) == ("wasi", "size")
    with pytest.raises(fuelbox.InputError, match="cannot read"):
        box.exec("missing.wasm")
    with pytest.raises(TypeError, match="list of strings"):
        box.exec(shell, "echo")


def test_code_calls_the_policys_programs(shell: Path) -> None:
    box = Sandbox({"programs": {"sh": {"module": shell}}})
    assert box.run("open('/tmp/a', 'w').write('hello')\nsh(['cat /tmp/a'])").value["exit_code"] == 0
    assert box.call("sh", {"args": ["stdin"], "stdin": b"\xff"}).value["stdout"] == b"\xff"
