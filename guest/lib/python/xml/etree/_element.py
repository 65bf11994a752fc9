"""Elements and the operations on a subtree."""

from __future__ import annotations

from ._path import select

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator
    from typing import Any

    type Prefixes = dict[str, str] | None


def _checked(element: object, caller: str = "") -> Element:
    if isinstance(element, Element):
        return element
    kind = "None" if element is None else type(element).__name__
    raise TypeError(
        f"{caller} must be xml.etree.ElementTree.Element, not {kind}" if caller else f"expected an Element, not {kind}"
    )


class Element:
    __module__ = "xml.etree.ElementTree"
    __slots__ = ("_children", "attrib", "tag", "tail", "text")

    def __init__(self, tag: Any, /, attrib: dict[Any, Any] = {}, **extra: Any) -> None:
        if not isinstance(attrib, dict):
            raise TypeError(f"Element() argument 2 must be dict, not {type(attrib).__name__}")
        self.tag = tag
        self.attrib = attrib | extra
        self.text: Any = None
        self.tail: Any = None
        self._children: list[Element] = []

    def __repr__(self) -> str:
        return f"<Element {self.tag!r} at {id(self):#x}>"

    def makeelement(self, tag: Any, attrib: dict[Any, Any], /) -> Element:
        return Element(tag, attrib)

    def __copy__(self) -> Element:
        twin = Element(self.tag, self.attrib)
        twin.text, twin.tail, twin._children = self.text, self.tail, self._children.copy()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Element:
        from copy import deepcopy

        twin = self.__copy__()
        twin._children = [deepcopy(child, memo) for child in self._children]
        return twin

    def __len__(self) -> int:
        return len(self._children)

    def __bool__(self) -> bool:
        from warnings import warn

        message = (
            "Testing an element's truth value will always return True in future versions.  "
            "Use specific 'len(elem)' or 'elem is not None' test instead."
        )
        warn(message, DeprecationWarning, stacklevel=2)
        return bool(self._children)

    def __iter__(self) -> Iterator[Element]:
        return iter(self._children)

    def _check_index(self, index: object, use: str) -> None:
        if not isinstance(index, (int, slice)):
            raise TypeError("element indices must be integers")
        if isinstance(index, int) and not -len(self._children) <= index < len(self._children):
            raise IndexError(f"child {use} out of range")

    def __getitem__(self, index: Any) -> Any:
        self._check_index(index, "index")
        return self._children[index]

    def __setitem__(self, index: Any, value: Any) -> None:
        self._check_index(index, "assignment index")
        if isinstance(index, slice):
            self._children[index] = list(map(_checked, value))
        else:
            self._children[index] = _checked(value)

    def __delitem__(self, index: Any) -> None:
        self._check_index(index, "assignment index")
        del self._children[index]

    def append(self, subelement: Element, /) -> None:
        self._children.append(_checked(subelement, "append() argument 1"))

    def extend(self, elements: Iterable[Element], /) -> None:
        self._children += list(map(_checked, elements))

    def insert(self, index: int, subelement: Element, /) -> None:
        self._children.insert(index, _checked(subelement, "insert() argument 2"))

    def remove(self, subelement: Element, /) -> None:
        self._children.remove(_checked(subelement, "remove() argument"))

    def clear(self) -> None:
        self.attrib = {}
        self._children.clear()
        self.text = self.tail = None

    def get(self, key: Any, default: Any = None) -> Any:
        return self.attrib.get(key, default)

    def set(self, key: Any, value: Any, /) -> None:
        self.attrib[key] = value

    def keys(self) -> list[Any]:
        return list(self.attrib)

    def items(self) -> list[tuple[Any, Any]]:
        return list(self.attrib.items())

    def iterfind(self, path: str, namespaces: Prefixes = None) -> Iterator[Element]:
        return select(self, path, namespaces)

    def findall(self, path: str, namespaces: Prefixes = None) -> list[Element]:
        return list(select(self, path, namespaces))

    def find(self, path: str, namespaces: Prefixes = None) -> Element | None:
        return next(select(self, path, namespaces), None)

    def findtext(self, path: str, default: Any = None, namespaces: Prefixes = None) -> Any:
        found = next(select(self, path, namespaces), None)
        return default if found is None else "" if found.text is None else found.text

    def iter(self, tag: Any = None) -> Iterator[Element]:
        everything = tag is None or tag == "*"
        levels = [iter((self,))]
        while levels:
            for element in levels[-1]:
                if everything or element.tag == tag:
                    yield element
                if element._children:
                    levels.append(iter(element._children))
                    break
            else:
                levels.pop()

    def itertext(self) -> Iterator[str]:
        pending: list[Any] = [self]
        while pending:
            item = pending.pop()
            if not isinstance(item, Element):
                if item:
                    yield item
            elif item.tag is None or isinstance(item.tag, (str, QName)):
                for child in reversed(item._children):
                    pending += (child.tail, child)
                pending.append(item.text)


def SubElement(parent: Element, tag: Any, /, attrib: dict[Any, Any] = {}, **extra: Any) -> Element:
    child = Element(tag, attrib, **extra)
    _checked(parent, "SubElement() argument 1")._children.append(child)
    return child


def Comment(text: str | None = None) -> Element:
    node = Element(Comment)
    node.text = text
    return node


def ProcessingInstruction(target: str, text: str | None = None) -> Element:
    node = Element(ProcessingInstruction)
    node.text = f"{target} {text}" if text else target
    return node


PI = ProcessingInstruction


def iselement(element: object) -> bool:
    return hasattr(element, "tag")


class QName:
    __module__ = "xml.etree.ElementTree"

    def __init__(self, text_or_uri: str, tag: str | None = None) -> None:
        self.text = f"{{{text_or_uri}}}{tag}" if tag else text_or_uri

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<QName {self.text!r}>"

    def __hash__(self) -> int:
        return hash(self.text)

    def __eq__(self, other: object) -> bool:
        return self.text == (other.text if isinstance(other, QName) else other)

    def __lt__(self, other: object) -> bool:
        return self.text < str(other)

    def __le__(self, other: object) -> bool:
        return self.text <= str(other)

    def __gt__(self, other: object) -> bool:
        return self.text > str(other)

    def __ge__(self, other: object) -> bool:
        return self.text >= str(other)


def indent(tree: Any, space: str = "  ", level: int = 0) -> None:
    if level < 0:
        raise ValueError(f"Initial indentation level must be >= 0, got {level}")
    pending = [(tree if iselement(tree) else tree.getroot(), "\n" + space * level)]
    for element, margin in pending:
        if len(element) and not (element.text or "").strip():
            element.text = margin + space
        for position, child in enumerate(element, 1):
            if not (child.tail or "").strip():
                child.tail = margin if position == len(element) else margin + space
            pending.append((child, margin + space))
