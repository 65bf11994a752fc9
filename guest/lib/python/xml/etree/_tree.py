"""Whole documents: reading them at once or event by event, and writing them out."""

from __future__ import annotations

from ._element import Element, iselement
from ._parser import XMLParser
from ._writer import serialize

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    type Prefixes = dict[str, str] | None

_EVENTS = ("start", "end", "comment", "pi", "start-ns", "end-ns")


def _chunks(file: Any, owned: bool) -> Iterator[Any]:
    try:
        while chunk := file.read(65536):
            yield chunk
    finally:
        if owned:
            file.close()


def _read(source: Any) -> Iterator[Any]:
    return _chunks(source, False) if hasattr(source, "read") else _chunks(open(source, "rb"), True)


def fromstringlist(sequence: Iterable[Any], parser: XMLParser | None = None) -> Any:
    parser = parser or XMLParser()
    for text in sequence:
        parser.feed(text)
    return parser.close()


def XML(text: str | bytes, parser: XMLParser | None = None) -> Any:
    return fromstringlist([text], parser)


fromstring = XML


def XMLID(text: str | bytes, parser: XMLParser | None = None) -> tuple[Element, dict[str, Element]]:
    root = XML(text, parser)
    return root, {element.get("id"): element for element in root.iter() if element.get("id")}


def _declaration(encoding: str, wanted: bool | None, method: str | None) -> str:
    if wanted is None:
        wanted = encoding.lower() not in ("unicode", "utf-8", "us-ascii")
    if not wanted or method in ("html", "text"):
        return ""
    return f"<?xml version='1.0' encoding='{'utf-8' if encoding.lower() == 'unicode' else encoding}'?>\n"


def tostring(
    element: Element,
    encoding: str | None = None,
    method: str | None = None,
    *,
    xml_declaration: bool | None = None,
    default_namespace: str | None = None,
    short_empty_elements: bool = True,
) -> Any:
    encoding = encoding or "us-ascii"
    text = _declaration(encoding, xml_declaration, method) + serialize(
        element, method, default_namespace, short_empty_elements
    )
    return text if encoding.lower() == "unicode" else text.encode(encoding, "xmlcharrefreplace")


def tostringlist(element: Element, encoding: str | None = None, method: str | None = None, **options: Any) -> list[Any]:
    return [tostring(element, encoding, method, **options)]


def dump(elem: Any) -> None:
    print(tostring(elem if iselement(elem) else elem.getroot(), "unicode").removesuffix("\n"))


def _from_root(path: str) -> str:
    return "." + path if path.startswith("/") else path


class ElementTree:
    __module__ = "xml.etree.ElementTree"

    def __init__(self, element: Element | None = None, file: Any = None) -> None:
        if element is not None and not iselement(element):
            raise TypeError(f"expected an Element, not {type(element).__name__}")
        self._root: Any = element
        if file:
            self.parse(file)

    def getroot(self) -> Any:
        return self._root

    def _setroot(self, element: Element) -> None:
        self._root = element

    def parse(self, source: Any, parser: XMLParser | None = None) -> Any:
        self._root = fromstringlist(_read(source), parser)
        return self._root

    def iter(self, tag: Any = None) -> Any:
        return self._root.iter(tag)

    def find(self, path: str, namespaces: Prefixes = None) -> Any:
        return self._root.find(_from_root(path), namespaces)

    def findtext(self, path: str, default: Any = None, namespaces: Prefixes = None) -> Any:
        return self._root.findtext(_from_root(path), default, namespaces)

    def findall(self, path: str, namespaces: Prefixes = None) -> Any:
        return self._root.findall(_from_root(path), namespaces)

    def iterfind(self, path: str, namespaces: Prefixes = None) -> Any:
        return self._root.iterfind(_from_root(path), namespaces)

    def write(
        self,
        file_or_filename: Any,
        encoding: str | None = None,
        xml_declaration: bool | None = None,
        default_namespace: str | None = None,
        method: str | None = None,
        *,
        short_empty_elements: bool = True,
    ) -> None:
        if self._root is None:
            raise TypeError("ElementTree not initialized")
        output = tostring(
            self._root,
            encoding,
            method,
            xml_declaration=xml_declaration,
            default_namespace=default_namespace,
            short_empty_elements=short_empty_elements,
        )
        if hasattr(file_or_filename, "write"):
            file_or_filename.write(output)
            return
        with open(file_or_filename, "wb") as file:
            file.write(output.encode("utf-8", "xmlcharrefreplace") if isinstance(output, str) else output)


def parse(source: Any, parser: XMLParser | None = None) -> ElementTree:
    tree = ElementTree()
    tree.parse(source, parser)
    return tree


class XMLPullParser:
    __module__ = "xml.etree.ElementTree"

    def __init__(self, events: Iterable[str] | None = None, *, _parser: XMLParser | None = None) -> None:
        self._parser = _parser or XMLParser()
        self._queue: list[Any] = []
        self._taken = 0
        handlers = self._parser._handlers
        for event in dict.fromkeys(("end",) if events is None else events):
            if event not in _EVENTS:
                raise ValueError(f"unknown event {event!r}")
            name = event.replace("-", "_")
            handlers[name] = self._recording(event, handlers[name])

    def _recording(self, event: str, handler: Callable[..., Any]) -> Callable[..., None]:
        def record(*details: Any) -> None:
            result = handler(*details)
            self._queue.append((event, details if event == "start-ns" and result is None else result))

        return record

    def feed(self, data: str | bytes) -> None:
        try:
            self._parser.feed(data)
        except SyntaxError as error:
            # The events before the fault are still delivered.
            self._queue.append(error)

    def flush(self) -> None:
        self._parser.flush()

    def close(self) -> None:
        self._parser.close()

    def read_events(self) -> Iterator[tuple[str, Any]]:
        while self._taken < len(self._queue):
            item = self._queue[self._taken]
            self._taken += 1
            if isinstance(item, SyntaxError):
                raise item
            yield item
        self._queue.clear()
        self._taken = 0


class _EventIterator:
    def __init__(self, chunks: Iterator[Any], pull: XMLPullParser) -> None:
        self.root: Any = None
        self._events = self._run(chunks, pull)
        self.close = self._events.close

    def _run(self, chunks: Iterator[Any], pull: XMLPullParser) -> Any:
        for chunk in chunks:
            pull.feed(chunk)
            yield from pull.read_events()
        root = pull._parser.close()
        yield from pull.read_events()
        self.root = root

    def __iter__(self) -> _EventIterator:
        return self

    def __next__(self) -> Any:
        return next(self._events)


def iterparse(source: Any, events: Iterable[str] | None = None, parser: XMLParser | None = None) -> _EventIterator:
    pull = XMLPullParser(events, _parser=parser)
    return _EventIterator(_read(source), pull)
