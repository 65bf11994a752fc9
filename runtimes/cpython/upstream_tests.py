"""Runs a package's own tests in the runtime, each file in a fresh sandbox, and groups the failures.

It needs the Python package, the installed runtime, and what `cargo xtask runtime` leaves in target/runtime.
"""

import argparse
import contextlib
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import fuelbox

BUILT = Path(__file__).parents[2] / "target/runtime"
# Where each package's tests are. SciPy's build does not install them.
TREES = {
    "numpy": "out/numpy/site-packages",
    "pandas": "out/pandas/site-packages",
    "scipy": "sources/scipy",
    "sklearn": "out/scikit-learn/site-packages",
    "statsmodels": "out/statsmodels/site-packages",
}
REQUIREMENTS = ["pytest==9.2.0", "hypothesis==6.140.4"]

PROGRAM = """
import importlib, json, os, pytest, sys, threading, unittest.mock
# So that the files which import it load. Their tests of it then fail.
sys.modules["ctypes"] = unittest.mock.MagicMock(name="ctypes")
threading.get_native_id = threading.get_ident
# The package must exist before its folder of tests can be added to it.
parts = path.removeprefix("/tests/").partition("/tests/")[0].split("/")
importlib.import_module(".".join(parts))
for name, module in list(sys.modules.items()):
    if name.partition(".")[0] == package and hasattr(module, "__path__"):
        module.__path__.append("/tests/" + name.replace(".", "/"))

def record(*fields):
    os.write(log, json.dumps(fields).encode() + b"\\n")

class Recorder:
    def pytest_collection_modifyitems(self, items):
        items[:] = [item for item in items if item.nodeid not in done]

    def pytest_runtest_logstart(self, nodeid):
        record(nodeid, "started", "")

    def pytest_runtest_logreport(self, report):
        if report.when == "call" or not report.passed:
            crash = getattr(report.longrepr, "reprcrash", None)
            record(report.nodeid, report.outcome, (crash.message if crash else "")[:200])

    def pytest_collectreport(self, report):
        if report.failed:
            record(report.nodeid, "failed", str(report.longrepr).strip().splitlines()[-1])

log, sys.stdout, sys.stderr = os.dup(1), open(os.devnull, "w"), open(os.devnull, "w")
options = "--tb=line --capture=sys --assert=plain --import-mode=importlib --rootdir=/tests -c/dev/null"
options += " -pno:cacheprovider -pno:faulthandler"
pytest.main([path, *options.split(), "-m", "not slow and not network and not single_cpu"], [Recorder()])
"""


def run_file(box: fuelbox.Sandbox, package: str, path: str) -> list[tuple[str, str, str]]:
    """A test that meets a limit or traps ends its sandbox, so the rest go on in another."""
    results: dict[str, tuple[str, str, str]] = {}
    while True:
        known = len(results)
        log, ending = run_once(box, {"package": package, "path": f"/tests/{path}", "done": set(results)})
        for line in log.splitlines():
            with contextlib.suppress(ValueError, TypeError):
                name, result, message = json.loads(line)
                results[name] = (name, *(ending or ("failed", ""))) if result == "started" else (name, result, message)
        if not ending:
            return list(results.values())
        if len(results) == known:
            return [*results.values(), (path, *ending)]


def run_once(box: fuelbox.Sandbox, inputs: dict[str, object]) -> tuple[str, tuple[str, str] | None]:
    """Gives the output, and what cut the run short. The output is streamed, since a trap leaves no outcome."""
    parts: list[str] = []
    try:
        error = box.run(PROGRAM, inputs=inputs, on_output=lambda _, text: parts.append(text), check=False).error
    except fuelbox.InternalError as trap:
        return "".join(parts), ("trapped", str(trap))
    return "".join(parts), error and ("failed", error.message)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("package", choices=TREES)
    parser.add_argument("patterns", nargs="*", default=["**/tests/**/test_*.py"], help="within the package")
    parser.add_argument("--sample", type=int, help="run this many of the files, chosen with a fixed seed")
    options = parser.parse_args()

    root = BUILT / TREES[options.package]
    found = {path for pattern in options.patterns for path in (root / options.package).glob(pattern)}
    paths = sorted(str(path.relative_to(root)) for path in found if "f2py" not in path.parts)
    paths = random.Random(0).sample(paths, min(options.sample or len(paths), len(paths)))
    with tempfile.TemporaryDirectory() as tools, ThreadPoolExecutor(2) as pool:
        subprocess.run(
            [sys.executable, "-m", "pip", "install", "-q", "--no-compile", "--target", tools, *REQUIREMENTS], check=True
        )
        policy = {
            "cpython": {"packages": [tools]},
            "limits": {"operations": 10**6, "files": 10**5, "fuel": 10**13, "output": "1GiB"},
        }
        box = fuelbox.Sandbox(policy, runtime="cpython", read={"/tests": root})
        results = [
            result for part in pool.map(lambda path: run_file(box, options.package, path), paths) for result in part
        ]

    failures = defaultdict(list)
    for name, outcome, message in results:
        if outcome in ("failed", "trapped"):
            failures[" ".join([f"{outcome}:", *message.split()])[:120]].append(name)
    for message, names in sorted(failures.items(), key=lambda item: -len(item[1])):
        print(f"{len(names):5} {message} ({names[0]})")
    print(f"{len(paths)} files:", dict(Counter(outcome for _, outcome, _ in results)))


if __name__ == "__main__":
    main()
