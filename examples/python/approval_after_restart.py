"""A refund that waits for a manager, across a restart. Each step is a process of its own.

python approval_after_restart.py ask
python approval_after_restart.py approve      # or: deny. Tomorrow will do, and so will twice.
"""

import sys
from pathlib import Path

import fuelbox

DESK = Path("refund-desk")
WAITING = DESK / "waiting.bin"

# What a model wrote, over two turns of a conversation.
FIRST_TURN = "orders = {'A-16': 15, 'A-17': 120}"
SECOND_TURN = """
largest = max(orders, key=orders.get)
receipt = refund(largest, orders[largest])
"""


def refund(order: str, amount: int) -> str:
    """Pays an order back."""
    with (DESK / "ledger.txt").open("a") as ledger:
        ledger.write(f"{order} {amount}\n")
    return f"refunded {order}"


def main(step: str) -> None:
    DESK.mkdir(exist_ok=True)
    # Every process that may resume the run needs the same state folder.
    box = fuelbox.Sandbox(tools=[refund], ask=["refund"], approver=lambda _: fuelbox.PENDING, state=DESK / "state")
    session = box.session()
    if step == "ask":
        session.run(FIRST_TURN)
        outcome = session.run(SECOND_TURN)
        assert outcome.suspended is not None
        WAITING.write_bytes(outcome.suspended)
        print(f"The run waits for {outcome.waiting}. This process ends now.")
        return
    outcome = session.resume(WAITING.read_bytes(), step == "approve", check=False)
    if outcome.error:
        print(f"{outcome.status}: {outcome.error.message}")
    else:
        print("The conversation goes on:", session.run("receipt, orders").value)


if __name__ == "__main__":
    if sys.argv[1:] not in (["ask"], ["approve"], ["deny"]):
        sys.exit(__doc__)
    main(sys.argv[1])
