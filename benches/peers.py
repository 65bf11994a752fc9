"""Runs a program in another sandbox, for `cargo xtask compare`.

`peers.py NAME` prints the sandbox's version. `peers.py NAME FILE` prints the program's output, and on stderr
the seconds that it took in a sandbox that had already started.
"""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path


@contextmanager
def monty() -> Iterator[Callable[[str], object]]:
    from pydantic_monty import Monty

    with Monty() as pool, pool.checkout() as session:
        yield session.feed_run


@contextmanager
def eryx() -> Iterator[Callable[[str], object]]:
    from eryx import ResourceLimits, Sandbox

    sandbox = Sandbox(resource_limits=ResourceLimits(execution_timeout_ms=60_000, max_memory_bytes=1 << 30))

    def run(source: str) -> None:
        # Eryx may drop the last newline.
        if output := sandbox.execute(source).stdout_text:
            print(output.removesuffix("\n"))

    yield run


PEERS = {"Monty": ("pydantic-monty", monty), "Eryx": ("pyeryx", eryx)}


def main(name: str, program: str | None = None) -> None:
    package, start = PEERS[name]
    if program is None:
        print(version(package))
        return
    source = Path(program).read_text(encoding="utf-8")
    with start() as run:
        run("pass")
        started = time.perf_counter()
        run(source)
        elapsed = time.perf_counter() - started
    print(elapsed, file=sys.stderr)


if __name__ == "__main__":
    main(*sys.argv[1:])
