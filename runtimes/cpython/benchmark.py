"""Times the CPython runtime beside the Python that runs this, which should have the same packages.

It exits with status 1 if a ratio is above its target.
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir

# The sandbox has one thread. OpenBLAS reads this as it loads.
os.environ["OPENBLAS_NUM_THREADS"] = "1"

import numpy as np
import pandas as pd

import fuelbox

SMALL = "import pandas as pd\nint(pd.DataFrame({'a': [1, 2, 1], 'b': [3, 4, 5]}).groupby('a')['b'].sum().max())"
GROUP = "import pandas as pd\npd.read_csv('rows.csv').groupby('region')['amount'].agg(['sum', 'mean']).shape"
CHART = """
import io, numpy as np, matplotlib.pyplot as plt
x = np.linspace(0, 10, 1000)
plt.plot(x, np.sin(x), label="sine"); plt.bar(range(10), np.arange(10) / 10); plt.title("Chart"); plt.legend()
plt.savefig(io.BytesIO()); plt.close()
"""
PRODUCTS = "import numpy as np\na = np.random.default_rng(0).random((500, 500))\nfor _ in range(10): a @ a.T.copy()"
ROUNDS = 7


def seconds(work: Callable[[], object]) -> float:
    started = time.perf_counter()
    work()
    return time.perf_counter() - started


def compare(name: str, native: Callable[[], object], sandboxed: Callable[[], object], target: float) -> bool:
    """They take turns, after a round that is not counted."""
    rounds = [(seconds(native), seconds(sandboxed)) for _ in range(ROUNDS + 1)][1:]
    theirs, ours = (statistics.median(times) for times in zip(*rounds, strict=True))
    print(f"{name:32} native {theirs * 1e3:.1f} ms, sandboxed {ours * 1e3:.1f} ms: {ours / theirs:.3f}x of {target}x")
    return ours / theirs <= target


def write_rows(count: int) -> None:
    chance = np.random.default_rng(0)
    regions, amounts = chance.choice([f"region {n}" for n in range(50)], count), chance.uniform(1, 999, count).round(2)
    pd.DataFrame({"id": range(count), "region": regions, "amount": amounts}).to_csv("rows.csv", index=False)


def main() -> int:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        write_rows(1_000_000)
        box = fuelbox.Sandbox(runtime="cpython", read=folder)
        new_process = [sys.executable, "-c", SMALL]
        results = [
            compare(
                "a small data frame, from scratch",
                lambda: subprocess.run(new_process, check=True),
                lambda: box.run(SMALL),
                0.02,
            ),
            compare("read and group a million rows", lambda: exec(GROUP, {}), lambda: box.run(GROUP), 3),
            compare("a chart", lambda: exec(CHART, {}), lambda: box.run(CHART), 4),
            compare("ten products of 500 by 500", lambda: exec(PRODUCTS, {}), lambda: box.run(PRODUCTS), 15),
        ]
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
