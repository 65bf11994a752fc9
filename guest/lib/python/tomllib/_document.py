"""TOML's structure: tables, arrays, and the rules against defining anything twice."""

from __future__ import annotations

from ._scanner import Scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Table = dict[str, Any]
    type Key = tuple[str, ...]

# How a container came to be. One that a header only passed through has no origin yet.
_HEADER = -1
_LITERAL = -2


class Document(Scanner):
    def __init__(self, text: str, parse_float: Callable[[str], Any]) -> None:
        super().__init__(text, parse_float)
        self.root: Table = {}
        self.table = self.root
        self.table_key: Key = ()
        # By identity: one of the two constants, or the number of the section whose dotted keys made the table.
        self.origins: dict[int, int] = {}
        self.section = 0

    def read(self) -> Table:
        while True:
            self.skip(" \t\n")
            first = self.peek()
            if not first:
                return self.root
            if first == "[":
                self._header()
            elif first.isascii() and (first.isalnum() or first in "-_\"'"):
                self._assign(*self._pair())
            elif first != "#":
                raise self.error("Invalid statement")
            self.skip()
            self.skip_comment()
            if self.peek() not in "\n":
                raise self.error("Expected newline or end of document after a statement")

    def _header(self) -> None:
        self.at += 1
        repeated = self.accept("[")
        key = self.table_key = self.key()
        self.section += 1
        self.table = self._open_table(key, repeated)
        self.origins[id(self.table)] = _HEADER
        if repeated and not self.accept("]]"):
            raise self.error("Expected ']]' at the end of an array declaration")
        if not repeated and not self.accept("]"):
            raise self.error("Expected ']' at the end of a table declaration")

    def _open_table(self, key: Key, repeated: bool) -> Table:
        node: Any = self.root
        for depth, part in enumerate(key, 1):
            last = depth == len(key)
            node = node.setdefault(part, [] if last and repeated else {})
            origin = self.origins.get(id(node))
            if origin == _LITERAL and repeated:
                raise self.error(f"Cannot mutate immutable namespace {key}")
            if origin == _LITERAL or (last and not repeated and (origin is not None or isinstance(node, list))):
                raise self.error(f"Cannot declare {key} twice")
            if isinstance(node, list):
                if last:
                    node.append({})
                node = node[-1]
            elif not isinstance(node, dict) or (last and repeated):
                raise self.error("Cannot overwrite a value")
        table: Table = node
        return table

    def _pair(self) -> tuple[Key, Any]:
        key = self.key()
        if not self.accept("="):
            raise self.error("Expected '=' after a key in a key/value pair")
        self.skip()
        return key, self._value()

    def _assign(self, key: Key, value: Any) -> None:
        node = self.table
        for depth, part in enumerate(key[:-1], 1):
            node = node.setdefault(part, {})
            if not isinstance(node, (dict, list)):
                raise self.error("Cannot overwrite a value")
            origin = self.origins.setdefault(id(node), self.section)
            if origin == _LITERAL:
                raise self.error(f"Cannot mutate immutable namespace {self.table_key + key[:-1]}")
            if origin != self.section or isinstance(node, list):
                raise self.error(f"Cannot redefine namespace {self.table_key + key[:depth]}")
        if key[-1] in node:
            raise self.error("Cannot overwrite a value")
        node[key[-1]] = value

    def _value(self) -> Any:
        if self.accept("["):
            container: object = self._array()
        elif self.accept("{"):
            container = self._inline_table()
        else:
            return self.scalar()
        self.origins[id(container)] = _LITERAL
        return container

    def _skip_blank_lines(self) -> None:
        self.skip(" \t\n")
        while self.peek() == "#":
            self.skip_comment()
            self.skip(" \t\n")

    def _array(self) -> list[Any]:
        items = []
        self._skip_blank_lines()
        while not self.accept("]"):
            items.append(self._value())
            self._skip_blank_lines()
            if not self.accept(",") and self.peek() != "]":
                raise self.error("Unclosed array")
            self._skip_blank_lines()
        return items

    def _inline_table(self) -> Table:
        table: Table = {}
        self.skip()
        if self.accept("}"):
            return table
        while True:
            key, value = self._pair()
            node = table
            for depth, part in enumerate(key, 1):
                if part in node and self.origins.get(id(node[part])) == _LITERAL:
                    raise self.error(f"Cannot mutate immutable namespace {key}")
                if depth < len(key):
                    node = node.setdefault(part, {})
                    if not isinstance(node, dict):
                        raise self.error("Cannot overwrite a value")
            if key[-1] in node:
                raise self.error(f"Duplicate inline table key {key[-1]!r}")
            node[key[-1]] = value
            self.skip()
            if self.accept("}"):
                return table
            if not self.accept(","):
                raise self.error("Unclosed inline table")
