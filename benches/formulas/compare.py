"""Times prepared formulas beside simpleeval and the crate cel, and fails if simpleeval is quicker over rows on the whole.

It needs cargo, `simpleeval` and an optimised build of the Python package.
"""

import json
import random
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from datetime import date, timedelta
from decimal import Decimal
from pathlib import Path
from typing import Any

from simpleeval import EvalWithCompoundTypes

import fuelbox

ROWS, SINGLES, PASSES = 20_000, 1000, 3

# Each in Python, and in CEL if that can say it.
FORMULAS = [
    ("price * 1.2 - fee", "price * 1.2 - fee"),
    ("fee if count > 5 and price < 50.0 else 0.0", "count > 5 && price < 50.0 ? fee : 0.0"),
    ("customer.tier in ['gold', 'silver']", "customer.tier in ['gold', 'silver']"),
    ("name.startswith('A') and len(name) > 4", "name.startsWith('A') && size(name) > 4"),
    ("f'{name}-{count}'", "name + '-' + string(count)"),
    ("any(size > 90 for size in sizes)", "sizes.exists(it, it > 90)"),
    ("(today - due).days > 30", "(timestamp(today) - timestamp(due)).getHours() > 720"),
    ("round(amount * count / 3, 2)", None),
]


def make_row(generator: random.Random) -> dict[str, Any]:
    return {
        "price": generator.uniform(1, 100),
        "fee": generator.uniform(1, 5),
        "count": generator.randrange(1, 10),
        "customer": {"tier": generator.choice(["gold", "silver", "basic"]), "age": generator.randrange(90)},
        "name": generator.choice(["Ada", "Alonzo", "Grace"]),
        "sizes": [generator.randrange(100) for _ in range(8)],
        "today": date(2025, 3, 1),
        "due": date(2025, 1, 1) + timedelta(generator.randrange(60)),
        "amount": Decimal(generator.randrange(10_000)) / 100,
    }


def quickest(work: Callable[[], list[Any]]) -> tuple[float, list[Any]]:
    """In microseconds for each result."""
    times = []
    for _ in range(PASSES):
        started = time.perf_counter()
        results = work()
        times.append((time.perf_counter() - started) / len(results) * 1e6)
    return min(times), results


def in_simpleeval(source: str, rows: list[dict[str, Any]]) -> list[Any]:
    evaluator = EvalWithCompoundTypes(functions={"any": any, "len": len, "round": round})
    tree, results = evaluator.parse(source), []
    for row in rows:
        evaluator.names = row
        results.append(evaluator.eval(source, previously_parsed=tree))
    return results


def in_cel(source: str, rows: list[dict[str, Any]]) -> tuple[float, list[Any]]:
    command = ["cargo", "run", "--quiet", "--release", "--locked", "--", source]
    text = json.dumps(rows, default=lambda day: f"{day}T00:00:00Z")
    output = subprocess.check_output(command, input=text, text=True, cwd=Path(__file__).with_name("cel"))
    seconds, results = json.loads(output)
    return seconds / len(rows) * 1e6, results


def compare(box: fuelbox.Sandbox, source: str, cel: str | None, table: list[dict[str, Any]]) -> float:
    formula = box.prepare(source)
    rows = [{name: row[name] for name in formula.names} for row in table]
    singly, _ = quickest(lambda: [formula.eval(row).value for row in rows[:SINGLES]])
    ours, expected = quickest(lambda: formula.eval_rows(rows).value)
    theirs, results = quickest(lambda: in_simpleeval(source, rows))
    native, native_results = in_cel(cel, rows) if cel else (None, expected)
    rounded = [[round(it, 9) if type(it) is float else it for it in each] for each in (expected, results, native_results)]
    if rounded != rounded[:1] * 3:
        sys.exit(f"the results of {source} differ")
    cells = [f"`{source}`", f"{singly:.0f}", f"{ours:.1f}", f"{theirs:.1f}", f"{native:.2f}" if native else ""]
    print(f"| {' | '.join(cells)} | {ours / theirs:.2f}x |")
    return ours / theirs


def main() -> None:
    box, generator = fuelbox.Sandbox(syntax="formula"), random.Random(1)
    table = [make_row(generator) for _ in range(ROWS)]
    print("| Formula | Singly | Over rows | simpleeval | cel | Rows to simpleeval |")
    mean = statistics.geometric_mean([compare(box, source, cel, table) for source, cel in FORMULAS])
    print(f"geometric mean: {mean:.2f}")
    if mean >= 1:
        sys.exit("simpleeval is quicker")


if __name__ == "__main__":
    main()
