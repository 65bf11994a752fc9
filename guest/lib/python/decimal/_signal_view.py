"""`context.flags` and `context.traps`, as mappings."""

from __future__ import annotations

from collections.abc import Iterator, MutableMapping

from ._signals import SIGNALS, DecimalException, bit_of


class SignalDict(MutableMapping[type[DecimalException], bool]):
    def __init__(self, context: object, attribute: str) -> None:
        self._context = context
        self._attribute = attribute

    def __getitem__(self, signal: type[DecimalException]) -> bool:
        return bool(getattr(self._context, self._attribute) & bit_of(signal))

    def __setitem__(self, signal: type[DecimalException], value: bool) -> None:
        others = getattr(self._context, self._attribute) & ~bit_of(signal)
        setattr(self._context, self._attribute, others | bit_of(signal) if value else others)

    def __delitem__(self, signal: type[DecimalException]) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> Iterator[type[DecimalException]]:
        return iter(SIGNALS)

    def __len__(self) -> int:
        return len(SIGNALS)

    def copy(self) -> dict[type[DecimalException], bool]:
        return dict(self)

    def __repr__(self) -> str:
        return "{" + ", ".join([f"{signal}:{value}" for signal, value in self.items()]) + "}"
