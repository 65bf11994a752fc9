"""What the tests of the adapters share. Each runs the real framework with a scripted model."""

import os
import re
import tempfile
from pathlib import Path
from typing import Any

import pytest
from conftest import ROOT

CHART = "import matplotlib.pyplot as plt\nplt.plot([1, 2])\nplt.show()\n'drawn'"
PNG = b"\x89PNG"
MODULES = "The only modules are: abc argparse"

needs_cpython = pytest.mark.skipif("FUELBOX_TEST_RUNTIME" not in os.environ, reason=".ci/check-runtime runs it")


def run_example(heading: str, **names: Any) -> dict[str, Any]:
    """Runs the manual's example under that heading."""
    section = (ROOT / "docs/frameworks.md").read_text(encoding="utf-8").split(f"\n## {heading}\n")[1]
    with tempfile.TemporaryDirectory() as folder:
        # smolagents reads a tool's source from its file.
        script = Path(folder, "example.py")
        script.write_text(re.search(r"```python\n(.*?)```", section, re.DOTALL)[1], encoding="utf-8")
        exec(compile(script.read_bytes(), script, "exec"), names)
    return names
