"""A sandbox for the Python that AI agents write.

>>> import fuelbox
>>> box = fuelbox.Sandbox(fuel=10**9)
>>> box.eval("round(sum(orders) / len(orders), 2)", inputs={"orders": [250.0, 180.0, 90.0]}).value
173.33
"""

from . import _native
from ._changes import Applied, ChangeSet
from ._cost import Cost, FrameFuel, FuelVersion, FunctionFuel, Phases, Profile, StackFuel, fuel_version
from ._errors import (
    BlockedError,
    CancelledError,
    ChangeSetError,
    CodeError,
    ConflictError,
    Error,
    InputError,
    InternalError,
    LimitError,
    PolicyError,
    PortabilityWarning,
    RunError,
    SuspendedError,
    ToolError,
)
from ._executable import executable
from ._expressions import Formula
from ._native import Cancellation
from ._outcome import Change, Changes, Denial, Display, Effect, Limit, Outcome, Problem, Usage, Waiting
from ._policy import Exposure, Mount
from ._running import Key
from ._sandbox import Sandbox
from ._session import Calls, Session
from ._tools import PENDING, Pending, Question, Tool, ToolCall
from ._values import Opaque, Record

__version__: str = _native.VERSION

__all__ = [
    "PENDING",
    "Applied",
    "BlockedError",
    "Calls",
    "Cancellation",
    "CancelledError",
    "Change",
    "ChangeSet",
    "ChangeSetError",
    "Changes",
    "CodeError",
    "ConflictError",
    "Cost",
    "Denial",
    "Display",
    "Effect",
    "Error",
    "Exposure",
    "Formula",
    "FrameFuel",
    "FuelVersion",
    "FunctionFuel",
    "InputError",
    "InternalError",
    "Key",
    "Limit",
    "LimitError",
    "Mount",
    "Opaque",
    "Outcome",
    "Pending",
    "Phases",
    "PolicyError",
    "PortabilityWarning",
    "Problem",
    "Profile",
    "Question",
    "Record",
    "RunError",
    "Sandbox",
    "Session",
    "StackFuel",
    "SuspendedError",
    "Tool",
    "ToolCall",
    "ToolError",
    "Usage",
    "Waiting",
    "executable",
    "fuel_version",
]

# Tracebacks and pickles then use the public names.
for _name in __all__:
    if globals()[_name].__module__ != __name__:
        globals()[_name].__module__ = __name__
