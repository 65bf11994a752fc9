import asyncio
import pickle
import runpy
from dataclasses import dataclass
from datetime import date
from typing import Any

import pytest
from conftest import ROOT

from fuelbox import BlockedError, CodeError, InputError, PolicyError, Sandbox, Tool, ToolCall


@dataclass
class Customer:
    tier: str
    since: date


def test_a_prepared_formula_runs_singly_and_over_rows() -> None:
    box = Sandbox(syntax="formula", definitions="def double(x): return 2 * x")
    formula = box.prepare("double(total) if customer.tier == 'gold' and customer.since.year < 2025 else 0")
    gold = Customer("gold", date(2020, 1, 1))
    assert formula.names == ["total", "customer"]
    assert formula.eval({"total": 4, "customer": gold}).value == 8
    assert asyncio.run(box.eval_async(formula, inputs={"total": 1, "customer": gold})).value == 2
    rows = [{"total": 1, "unused": object()}, {"total": 2, "more": 1}]
    assert pickle.loads(pickle.dumps(formula)).eval_rows(rows, inputs={"customer": gold}).value == [2, 4]
    with pytest.raises(InputError, match="row 0 has no 'customer'"):
        formula.eval_rows(rows)


def test_a_mistake_has_its_position() -> None:
    box = Sandbox(syntax="formula")
    with pytest.raises(CodeError, match="did you mean 'total'") as typo:
        box.prepare("1 or totl", names=["total"])
    with pytest.raises(BlockedError) as refusal:
        box.prepare("total.pop()")
    assert (typo.value.position, refusal.value.position) == ((1, 6), (1, 7))


def test_a_row_beyond_its_fuel_fails_alone() -> None:
    outcome = Sandbox(syntax="formula").eval_rows("sum(range(n))", [{"n": 3}, {"n": 10**9}, {"n": 4}], row_fuel=1e5)
    assert (outcome.value[0], outcome.value[1].kind, outcome.value[2]) == (3, "row_fuel", 6)
    assert outcome.row_fuel and 0 < outcome.row_fuel[0] < outcome.row_fuel[1] == 100_000


def test_an_expression_calls_the_read_only_tools_that_are_named() -> None:
    def rate(country: str, call: ToolCall) -> Any:
        return call.context[country]

    box = Sandbox(tools=[Tool(rate, read_only=True)], functions="rate")
    assert box.eval("round(rate('de'))", context={"de": 19.2}).value == 19
    assert box.eval_rows("rate(c)", [{"c": "de"}], context={"de": 1}).value == [1]
    with pytest.raises(PolicyError, match="only a read-only tool"):
        Sandbox(tools=[rate], functions="rate")


def test_a_record_is_still_a_dataclass() -> None:
    code = """
import copy, dataclasses
match c:
    case object(tier=tier): pass
other = dataclasses.replace(c, tier='new')
[dataclasses.asdict(other)['tier'], copy.copy(c) == c != other, len({c, copy.deepcopy(c)}), repr(c)[:21], tier]"""
    value = Sandbox().run(code, inputs={"c": Customer("gold", date.min)}).value
    assert value == ["new", True, 1, "Customer(tier='gold',", "gold"]


def test_the_example(capsys: pytest.CaptureFixture[str]) -> None:
    runpy.run_path(str(ROOT / "examples/python/rules.py"), run_name="__main__")
    printed = capsys.readouterr().out
    assert all(text in printed for text in ["did you mean 'customer'?", "order 1: 23.80", "order 3: failed"])
