"""Turns a parser's calls into a tree."""

from __future__ import annotations

from ._element import Comment, Element, ProcessingInstruction

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    type Factory = Callable[..., Any] | None


class TreeBuilder:
    __module__ = "xml.etree.ElementTree"

    def __init__(
        self,
        element_factory: Factory = None,
        *,
        comment_factory: Factory = None,
        pi_factory: Factory = None,
        insert_comments: bool = False,
        insert_pis: bool = False,
    ) -> None:
        self._make_element = element_factory or Element
        self._make_comment = comment_factory or Comment
        self._make_pi = pi_factory or ProcessingInstruction
        self._keeps_comments = insert_comments
        self._keeps_pis = insert_pis
        self._top: Any = None
        self._open: list[Any] = []
        self._pieces: list[str] = []

    def _place_text(self) -> None:
        if self._open:
            parent = self._open[-1]
            if len(parent):
                parent[-1].tail = "".join(self._pieces)
            else:
                parent.text = "".join(self._pieces)
        self._pieces.clear()

    def _attach(self, node: Any) -> None:
        if self._pieces:
            self._place_text()
        if self._open:
            self._open[-1].append(node)

    def data(self, data: str, /) -> None:
        self._pieces.append(data)

    def start(self, tag: Any, attrs: dict[Any, Any], /) -> Any:
        element = self._make_element(tag, attrs)
        self._attach(element)
        if self._top is None:
            self._top = element
        self._open.append(element)
        return element

    def end(self, tag: Any, /) -> Any:
        if self._pieces:
            self._place_text()
        if not self._open:
            raise IndexError("pop from empty stack")
        return self._open.pop()

    def comment(self, text: str, /) -> Any:
        node = self._make_comment(text)
        if self._keeps_comments:
            self._attach(node)
        return node

    def pi(self, target: str, text: str | None = None, /) -> Any:
        node = self._make_pi(target, text)
        if self._keeps_pis:
            self._attach(node)
        return node

    def close(self) -> Any:
        return self._top
