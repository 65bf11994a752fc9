"""Runs a batch of programs on a Ray cluster, and checks the results and fuel against a run in this process.

pip install ray
python ray_batch.py                 # starts a cluster on this machine
python ray_batch.py --kill-worker   # and kills a worker partway
python ray_batch.py --address auto  # uses a running cluster, whose nodes have this version of fuelbox
"""

import argparse
import os
import signal
import sys
import tempfile
from pathlib import Path

import fuelbox

PROGRAM = """
import random
steps = 0
while n != 1:
    n, steps = (3 * n + 1 if n % 2 else n // 2), steps + 1
steps, random.random()
"""

# Zero never reaches one, so that run ends at the fuel limit, on every machine alike.
BATCH = [0, *range(20, 51)]


def evaluate(box: fuelbox.Sandbox, numbers: list[int], fuse: Path | None = None) -> list[fuelbox.Outcome]:
    """The sandbox arrives as its policy. The first task to find the fuse kills its own process."""
    outcomes = [box.run(PROGRAM, inputs={"n": n}, check=False) for n in numbers]
    if fuse:
        try:
            fuse.touch(exist_ok=False)
        except FileExistsError:
            return outcomes
        os.kill(os.getpid(), getattr(signal, "SIGKILL", signal.SIGTERM))
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--address", help="a running cluster")
    where.add_argument("--kill-worker", action="store_true", help="kill one worker of the local cluster")
    options = parser.parse_args()

    if not options.address:
        # Ray reads these when it is imported. The second keeps a local cluster on loopback, on Linux too.
        os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")
    import ray

    # With the clock and the seed pinned, even code that uses them gives the same answer and fuel everywhere.
    box = fuelbox.Sandbox({"clock": 0, "seed": 1}, fuel=10**8, timeout="5min")
    here = evaluate(box, BATCH)

    local = {"address": "local", "num_cpus": 2, "include_dashboard": False, "object_store_memory": 100 << 20}
    with ray.init(**({"address": options.address} if options.address else local)), tempfile.TemporaryDirectory() as tmp:
        fuse = Path(tmp, "blown") if options.kill_worker else None
        # Ray runs a task again if its worker dies. That is safe here, since these runs have no effects.
        task = ray.remote(max_retries=3)(evaluate)
        parts = ray.get([task.remote(box, BATCH[start : start + 8], fuse) for start in range(0, len(BATCH), 8)])
        killed = int(fuse is not None and fuse.exists())

    there = [outcome for part in parts for outcome in part]
    if there != here:
        sys.exit("the cluster's outcomes differ from the local ones")
    succeeded, fuel = sum(outcome.ok for outcome in there), sum(outcome.usage.fuel for outcome in there)
    print(f"{len(there)} runs, {succeeded} ok, {fuel} fuel: all equal to the local run; workers killed: {killed}")


if __name__ == "__main__":
    main()
