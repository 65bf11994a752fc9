"""Tools whose annotations are pydantic's."""

from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal
from uuid import UUID

import pytest
from pydantic import BaseModel, Field, HttpUrl, RootModel, SecretStr, computed_field, field_serializer, field_validator

import fuelbox
from fuelbox import Sandbox


class Line(BaseModel):
    sku: str = Field(pattern="^[a-z]+$", description="The product.")
    price: Decimal = Field(gt=0, decimal_places=2)
    weight: float = 0.0

    @field_validator("sku")
    @classmethod
    def is_stocked(cls, sku: str) -> str:
        if sku == "gold":
            raise ValueError("we have none")
        return sku


class Order(BaseModel):
    id: UUID
    due: date
    lines: list[Line]
    origin: str = Field("shop", alias="from")
    earlier: "Order | None" = None


class Account(BaseModel):
    site: HttpUrl
    card: str
    token: SecretStr
    password: str = Field(exclude=True)
    orders: dict[str, Order] = {}

    @field_serializer("card")
    def last_digits(self, card: str) -> str:
        return card[-4:]

    @computed_field
    @property
    def count(self) -> int:
        return len(self.orders)


ORDER = {"id": str(UUID(int=1)), "due": "2024-02-29", "from": "web", "lines": [{"sku": "tea", "price": 4}]}


def test_a_dict_becomes_a_model_and_the_approver_sees_its_values() -> None:
    def place(order: Order) -> None:
        received.append(order)

    received: list[Any] = []
    box = Sandbox(tools=[place], ask="place", approver=lambda it: it.arguments["order"]["due"] == date(2024, 2, 29))
    box.run("place(order)", inputs={"order": ORDER | {"earlier": ORDER}})
    assert received == [Order(**ORDER, earlier=Order(**ORDER))]
    assert '    sku: str  # The product. (matches "^[a-z]+$")\n    price: Decimal\n' in box.tool_stubs()
    box.run(box.tool_stubs())


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ({"sku": "TEA", "price": 1}, "does not match pattern"),
        ({"sku": "tea", "price": "much"}, """'order["lines"][0]["price"]' must be Decimal, not the str "much\""""),
        ({"sku": "tea", "price": 0}, "'order': lines.0.price: Input should be greater than 0"),
        ({"sku": "gold", "price": 1}, "we have none"),
    ],
)
def test_what_breaks_a_constraint_never_reaches_the_tool(line: dict[str, Any], message: str) -> None:
    def place(order: Order) -> None:
        raise AssertionError

    error = Sandbox(tools=[place]).run("place(order)", inputs={"order": ORDER | {"lines": [line]}}, check=False).error
    assert error.kind == "TypeError" and message in error.message


def test_a_parameter_may_have_a_field() -> None:
    def search(
        text: Annotated[str, Field(min_length=2, description="What to look for.")],
        limit: int = Field(5, le=50),
        tags: list[str] = Field(default_factory=list),  # noqa: B008
    ) -> list[Any]:
        return [text, limit, tags]

    box = Sandbox(tools=[search])
    assert box.run("search('ab')").value == ["ab", 5, []]
    assert "limit: int = 5" in box.tool_stubs() and "text: What to look for. (length >= 2)" in box.tool_stubs()
    for call in "search('a')", "search('ab', 51)":
        assert box.run(call, check=False).error.kind == "TypeError"


def test_a_union_of_models_is_told_apart() -> None:
    class Cat(BaseModel):
        kind: Literal["cat"]
        lives: int

    class Dog(BaseModel):
        kind: Literal["dog"]
        born: date

    def name(pet: Annotated[Cat | Dog, Field(discriminator="kind")]) -> str:
        return repr(pet)

    code = "name({'kind': 'dog', 'born': '2020-01-02'})"
    assert Sandbox(tools=[name]).run(code).value == "Dog(kind='dog', born=datetime.date(2020, 1, 2))"


def test_a_result_has_what_its_dump_has_and_no_more() -> None:
    def account() -> Account:
        orders = {"a": Order(**ORDER)}
        return Account(
            site="https://example.com", card="1111222233334444", token="s3cret", password="s3cret", orders=orders
        )

    def tags() -> RootModel[list[str]]:
        return RootModel[list[str]](["a"])

    box = Sandbox(tools=[account, tags])
    code = "a = account()\nprint(a)\no = a.orders['a']\na.site, a['card'], a.count, o.due, o['lines'][0].price, tags()"
    outcome = box.run(code)
    assert outcome.value == ("https://example.com/", "4444", 1, date(2024, 2, 29), Decimal(4), ["a"])
    assert "s3cret" not in outcome.stdout
    expected = (
        "class Account:\n    site: str\n    card: Any\n    token: str\n    orders: dict[str, Order]\n    count: int\n"
    )
    assert expected in box.tool_stubs()


def test_a_result_can_be_passed_back() -> None:
    def fetch() -> Line:
        return Line(sku="tea", price=Decimal("4.50"), weight=float("inf"))

    def same(line: Line) -> bool:
        return line == fetch()

    assert Sandbox(tools=[fetch, same]).run("same(fetch())").value is True


def test_a_model_that_holds_what_cannot_cross_is_refused() -> None:
    class Job(BaseModel, arbitrary_types_allowed=True):
        box: Sandbox

    def take(job: Job) -> None: ...
    def give() -> Job: ...

    for function in take, give:
        with pytest.raises(fuelbox.InputError, match=function.__name__):
            fuelbox.Tool(function)
