"""A shop whose customers write their own discount rules. docs/formulas.md explains each step."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal

import fuelbox

DEFINITIONS = """
from decimal import Decimal

def percent(amount, rate):
    return (amount * rate / 100).quantize(Decimal("0.01"))
"""
NAMES = ["total", "quantity", "customer", "today"]
FUEL_OF_A_ROW = 1_000_000


@dataclass
class Customer:
    tier: str
    since: date


box = fuelbox.Sandbox(syntax="formula", definitions=DEFINITIONS, memory="32MiB", timeout="5s")
rules: dict[str, fuelbox.Formula] = {}


def save(name: str, source: str) -> None:
    """A real shop would store the source, and show a mistake beside the text box."""
    try:
        rules[name] = box.prepare(source, NAMES)
    except fuelbox.RunError as mistake:
        print(f"{name}: not saved: {mistake}")
    else:
        print(f"{name}: saved; it uses {', '.join(rules[name].names)}")


def main() -> None:
    save("typo", "5 if total < 1000 else custmer.tier")
    save("sly", "customer.__class__")
    save("loyal", "percent(total, 20 if (today - customer.since).days > 365 else sum(1 for _ in range(quantity)))")

    old, new = Customer("gold", date(2020, 5, 1)), Customer("basic", date(2025, 1, 10))
    orders = [
        {"total": Decimal("119.00"), "quantity": 1, "customer": old},
        {"total": Decimal("40.00"), "quantity": 3, "customer": new},
        {"total": Decimal("10.00"), "quantity": 10**9, "customer": new},
    ]
    outcome = rules["loyal"].eval_rows(orders, inputs={"today": date(2025, 3, 1)}, row_fuel=FUEL_OF_A_ROW)
    for number, (discount, fuel) in enumerate(zip(outcome.value, outcome.row_fuel or [], strict=True), 1):
        shown = f"failed ({discount.kind})" if isinstance(discount, fuelbox.Problem) else discount
        print(f"order {number}: {shown}, for {fuel:,} fuel")


if __name__ == "__main__":
    main()
