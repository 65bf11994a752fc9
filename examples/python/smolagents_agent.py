"""A smolagents `CodeAgent` whose code runs in fuelbox.

pip install smolagents
python smolagents_agent.py                   # a scripted model: needs no network
python smolagents_agent.py --model MODEL_ID  # a hosted model writes the code: needs HF_TOKEN
"""

import argparse
import tempfile
from pathlib import Path
from typing import Any

from smolagents import ChatMessage, InferenceClientModel, MessageRole, Model, tool

from fuelbox.smolagents import SandboxAgent, SandboxExecutor

TASK = "orders.csv has the columns sku and quantity. What are the orders worth in all, in euros?"

SCRIPT = [
    "import csv\norders = list(csv.DictReader(open('orders.csv')))\nprint(orders)",
    "print(open('.env').read())",
    "final_answer(sum(price(order['sku']) * int(order['quantity']) for order in orders))",
]


@tool  # type: ignore[untyped-decorator]
def price(sku: str) -> float:
    """The price of a product, in euros.

    Args:
        sku: The product's code.
    """
    return {"tea": 4.5, "cake": 3.0}[sku]


class ScriptedModel(Model):  # type: ignore[misc]
    """Answers with each of its steps in turn, whatever it is asked."""

    def __init__(self, steps: list[str]) -> None:
        super().__init__(model_id="scripted")
        self.steps = iter(steps)

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        return ChatMessage(role=MessageRole.ASSISTANT, content=f"<code>\n{next(self.steps)}\n</code>")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", metavar="MODEL_ID", help="a model on Hugging Face's inference providers")
    model_id = parser.parse_args().model
    model = InferenceClientModel(model_id=model_id) if model_id else ScriptedModel(SCRIPT)

    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "orders.csv").write_text("sku,quantity\ntea,2\ncake,3\n")
        Path(folder, ".env").write_text("TOKEN=hidden-by-default\n")
        executor = SandboxExecutor(read=folder, fuel=10**9)
        with SandboxAgent([price], model, executor=executor) as agent:
            print("answer:", agent.run(TASK))


if __name__ == "__main__":
    main()
