"""The exceptions of `asyncio`, under the module name that tracebacks show."""

from builtins import TimeoutError

from ._futures import CancelledError, InvalidStateError
from ._locks import BrokenBarrierError

__all__ = ["BrokenBarrierError", "CancelledError", "InvalidStateError", "TimeoutError"]
