"""The exceptions."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ._outcome import Denial, Limit, Outcome


class Error(Exception):
    """Whatever fuelbox raises."""


class PolicyError(Error, ValueError):
    """The policy cannot be read or applied."""


class InputError(Error, ValueError):
    """An input, a tool's definition or a command's arguments cannot be used."""


class ChangeSetError(Error):
    """A change set no longer fits the host's files, or has itself changed."""


class InternalError(Error):
    """A fault of fuelbox or of the machine, or an audit record that could not be kept."""


class RunError(Error):
    """A run or a command did not succeed. Its text is fit to show to the model that wrote the code."""

    position: tuple[int, int] | None = None
    """From `Sandbox.prepare`: the line and the column of the mistake, each counted from one."""

    def __init__(self, outcome: Outcome) -> None:
        super().__init__(outcome)
        self.outcome = outcome

    def __str__(self) -> str:
        return self.outcome.error.message if self.outcome.error else self.outcome.status


class CodeError(RunError):
    """The code raised an exception, had a syntax error, or exited with anything but zero."""

    def __str__(self) -> str:
        problem = self.outcome.error
        return (problem.traceback or f"{problem.kind}: {problem.message}").rstrip() if problem else super().__str__()


class BlockedError(RunError):
    """The policy refused something, and the code did not catch the refusal."""

    @property
    def denial(self) -> Denial | None:
        """What was refused, and by which rule."""
        return self.outcome.error.denial if self.outcome.error else None


class LimitError(RunError):
    """The budget ran out."""

    @property
    def limit(self) -> Limit | None:
        """Which limit it was."""
        return self.outcome.error.limit if self.outcome.error else None


class ConflictError(RunError):
    """The writes could not be committed, or the key belongs to another request or to an unknown effect."""


class CancelledError(RunError):
    """A `Cancellation` stopped the run."""


class SuspendedError(RunError):
    """The run waits for an answer, and has no result yet."""


class PortabilityWarning(UserWarning):
    """A saved session holds something that another release of fuelbox will not be able to load."""


BY_STATUS: dict[str, type[RunError]] = {
    "error": CodeError,
    "blocked": BlockedError,
    "limit": LimitError,
    "conflict": ConflictError,
    "cancelled": CancelledError,
    "suspended": SuspendedError,
}


class ToolError(Exception):
    """For a tool to raise. The code sees this message. Of any other exception, it learns only that there was one.

    `uncertain` says that the effect may have happened all the same, so that a retry under a key stops and reports it.
    """

    def __init__(self, message: str, *, uncertain: bool = False) -> None:
        super().__init__(message)
        self.uncertain = uncertain
