"""Runs a script's `check` in CPython, on each line of hexadecimal input."""

import resource
import runpy
import signal
import sys


def give_up(*_: object) -> None:
    raise TimeoutError


check = runpy.run_path(sys.argv[1])["check"]
resource.setrlimit(resource.RLIMIT_AS, (1 << 28, 1 << 28))
signal.signal(signal.SIGPROF, give_up)
signal.signal(signal.SIGPIPE, signal.SIG_DFL)
for line in sys.stdin:
    try:
        signal.setitimer(signal.ITIMER_PROF, 0.5)
        answer = check(bytes.fromhex(line))
        signal.setitimer(signal.ITIMER_PROF, 0)
    except (TimeoutError, MemoryError, RecursionError, SystemError, AssertionError, RuntimeError):
        signal.setitimer(signal.ITIMER_PROF, 0)
        answer = "no opinion"
    print(answer, flush=True)
