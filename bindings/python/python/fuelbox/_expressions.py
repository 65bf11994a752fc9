"""Evaluating expressions: once, over rows, or prepared."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from . import _native
from ._cost import Cost, read_cost
from ._errors import BY_STATUS
from ._native import Cancellation, Job
from ._outcome import Outcome, read_mistake, read_outcome, read_rows
from ._policy import listed
from ._rows import table
from ._running import Callbacks, Key, Limits, Run, complete
from ._session import checked

if TYPE_CHECKING:
    from typing_extensions import Unpack


class Formula:
    """An expression that `Sandbox.prepare` has checked and compiled. Give it wherever an expression goes.

    Store its `source`, and prepare that again after a restart.
    """

    def __init__(self, sandbox: Expressions, source: str, native: _native.Formula, names: list[str]) -> None:
        self._sandbox, self._native = sandbox, native
        self.source = source
        self.names = names
        """The variables that it uses, in the order of their first use."""

    def __repr__(self) -> str:
        return f"<Formula {self.source!r}>"

    def __reduce__(self) -> tuple[Any, ...]:
        return self._sandbox.prepare, (self.source,)

    def eval(self, inputs: Mapping[str, Any] | None = None, **options: Any) -> Outcome:
        """`Sandbox.eval`, in the sandbox that prepared it."""
        return self._sandbox.eval(self, inputs=inputs, **options)

    def eval_rows(self, rows: Iterable[Any], **options: Any) -> Outcome:
        """`Sandbox.eval_rows`, likewise."""
        return self._sandbox.eval_rows(self, rows, **options)


class Expressions:
    """The part of a sandbox that evaluates expressions. Their tools get the `context`."""

    _native: _native.Sandbox
    _callbacks: Callbacks
    _expressions_call_tools: bool

    def prepare(self, source: str, names: Iterable[str] | None = None) -> Formula:
        """Checks an expression and compiles it, without running any of it.

        Given the `names` that will exist, any other is a mistake, even in a branch that would not run. A mistake raises
        `CodeError` or `BlockedError`, with a `position`.
        """
        source = Run(self._callbacks, source, None).source
        native, details = complete(self._native.prepare(source, None if names is None else listed(names)))
        if native is None:
            status, problem, position = details
            error = BY_STATUS[status](read_mistake(status, problem))
            error.position = position
            raise error
        return Formula(self, source, native, details)

    def eval(
        self,
        expression: str | Formula,
        *,
        inputs: Mapping[str, Any] | None = None,
        key: str | Key | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """Evaluates one expression, which has no files. Syntax beyond the allowlist is refused unrun."""
        run = self._evaluation(expression, inputs, context, key, cancellation).within(limits)
        return checked(read_outcome(run.complete(self._native.eval(run))), check)

    async def eval_async(
        self,
        expression: str | Formula,
        *,
        inputs: Mapping[str, Any] | None = None,
        key: str | Key | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """`eval`, without blocking the event loop."""
        run = self._evaluation(expression, inputs, context, key, cancellation).within(limits)
        return checked(read_outcome(await run.complete_async(self._native.eval)), check)

    def eval_rows(
        self,
        expression: str | Formula,
        rows: Iterable[Any],
        *,
        columns: Iterable[str] | None = None,
        inputs: Mapping[str, Any] | None = None,
        row_fuel: float | str | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """Compiles an expression once, and evaluates it for each row, all under one budget.

        A row is a mapping, or a sequence if `columns` names its items. The outcome's value is a list with each row's
        value, or with a `Problem` where that row raised an exception or needed more than `row_fuel`.
        """
        run = self._evaluation(expression, inputs, context, None, cancellation, row_fuel).within(limits)
        return checked(read_rows(run.complete(self._start_rows(run, expression, rows, columns))), check)

    async def eval_rows_async(
        self,
        expression: str | Formula,
        rows: Iterable[Any],
        *,
        columns: Iterable[str] | None = None,
        inputs: Mapping[str, Any] | None = None,
        row_fuel: float | str | None = None,
        context: Any = None,
        cancellation: Cancellation | None = None,
        check: bool = True,
        **limits: Unpack[Limits],
    ) -> Outcome:
        """`eval_rows`, without blocking the event loop once the rows have been read."""
        run = self._evaluation(expression, inputs, context, None, cancellation, row_fuel).within(limits)
        fields = await run.complete_async(lambda run: self._start_rows(run, expression, rows, columns))
        return checked(read_rows(fields), check)

    def cost(
        self,
        expression: str | Formula,
        *,
        inputs: Mapping[str, Any] | None = None,
        context: Any = None,
        check: bool = True,
    ) -> Cost:
        """Evaluates an expression twice, and says what each phase cost."""
        run = self._evaluation(expression, inputs, context)
        cost = read_cost(run.complete(self._native.cost(run)))
        checked(cost.outcome, check)
        return cost

    def _evaluation(
        self,
        expression: str | Formula,
        inputs: Mapping[str, Any] | None,
        context: Any,
        key: str | Key | None = None,
        cancellation: Cancellation | None = None,
        row_fuel: float | str | None = None,
    ) -> Run:
        if isinstance(expression, Formula):
            run = Run(self._callbacks, "", inputs, key, cancellation)
            run.formula = expression._native
        else:
            run = Run(self._callbacks, expression, inputs, key, cancellation)
        if row_fuel is not None:
            run.row_fuel = str(row_fuel)
        return run.with_tools(None, context) if self._expressions_call_tools else run

    def _start_rows(
        self, run: Run, expression: str | Formula, rows: Iterable[Any], columns: Iterable[str] | None
    ) -> Job:
        used = expression.names if isinstance(expression, Formula) else None
        return self._native.eval_rows(run, *table(rows, columns, used, run.inputs or {}))
