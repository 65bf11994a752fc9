"""A forgiving HTML tokeniser that reports what it finds to overridable methods."""

from __future__ import annotations

import re

from _entities import lookup

from . import unescape

__all__ = ["HTMLParser"]

_TAG_NAME = r"[^\t\n\r\f />]*"
_ATTRIBUTE = (
    r"[\t\n\r\f /]*([^\t\n\r\f />][^\t\n\r\f />=]*)"
    r"""(?:[\t\n\r\f ]*(=)[\t\n\r\f ]*("[^"]*"?|'[^']*'?|[^\t\n\r\f >]*))?"""
)
_TAG_END = r"[\t\n\r\f /]*>"
_REFERENCE = r"&(?:#([0-9]+|[xX][0-9a-fA-F]+)|([a-zA-Z][-.a-zA-Z0-9]*));?"


def _attribute_reference(found: re.Match[str]) -> str:
    # In an attribute only a whole name counts, so that `?a=1&copy=2` survives.
    text = found[0]
    return unescape(text) if text[1] == "#" else lookup(text[1:]) or text


def _attribute_value(text: str) -> str:
    if text[:1] in ("'", '"'):
        text = text[1:-1]
    return re.sub(r"&(?:#\w+|[a-zA-Z0-9]+)[;=]?", _attribute_reference, text) if "&" in text else text


class HTMLParser:
    CDATA_CONTENT_ELEMENTS = ("script", "style", "xmp", "iframe", "noembed", "noframes")
    RCDATA_CONTENT_ELEMENTS = ("textarea", "title")

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs = convert_charrefs
        self.scripting = scripting
        self.reset()

    def reset(self) -> None:
        self.rawdata = ""
        self.lasttag = "???"
        self.lineno = 1
        self.offset = 0
        self.cdata_elem: str | None = None
        self.__start_tag_text: str | None = None

    def feed(self, data: str) -> None:
        self.rawdata += data
        self.__scan(final=False)

    def close(self) -> None:
        self.__scan(final=True)

    def getpos(self) -> tuple[int, int]:
        return self.lineno, self.offset

    def get_starttag_text(self) -> str | None:
        return self.__start_tag_text

    # Private names are mangled, since subclasses choose theirs freely. Each step returns the position after what it
    # reported, or the position it was given when it needs more input.

    def __scan(self, final: bool) -> None:
        source, at = self.rawdata, 0
        while at < len(source):
            if self.cdata_elem is not None:
                end = self.__raw_text(source, at, final)
            elif source[at] == "<":
                end = self.__markup(source, at, final)
            else:
                end = self.__text(source, at, source.find("<", at), final)
            if end == at:
                break
            breaks = source.count("\n", at, end)
            self.lineno += breaks
            self.offset = end - source.rfind("\n", at, end) - 1 if breaks else self.offset + end - at
            at = end
        self.rawdata = source[at:]

    def __text(self, source: str, at: int, end: int, final: bool) -> int:
        if end < 0:
            end = len(source)
            unfinished = None if final else re.search(r"&[^\s;]{0,33}\Z", source[max(at, end - 34) :])
            if unfinished:
                end = at if self.convert_charrefs else end - len(unfinished[0])
            if end == at:
                return at
        if self.convert_charrefs:
            self.handle_data(unescape(source[at:end]))
            return end
        if source[at] != "&":
            text = source[at:end].partition("&")[0]
            self.handle_data(text)
            return at + len(text)
        found = re.compile(_REFERENCE).match(source, at)
        if found is None:
            self.handle_data("&")
            return at + 1
        if found[1]:
            self.handle_charref(found[1])
        else:
            self.handle_entityref(found[2])
        return found.end()

    def __raw_text(self, source: str, at: int, final: bool) -> int:
        closing = re.compile(rf"</{self.cdata_elem}[\t\n\r\f />]", re.IGNORECASE).search(source, at)
        if closing is None and not final:
            return at
        end = len(source) if closing is None else closing.start()
        if end == at:
            return self.__markup(source, at, final)
        if self.cdata_elem in self.RCDATA_CONTENT_ELEMENTS:
            return self.__text(source, at, end, final)
        self.handle_data(source[at:end])
        return end

    def __markup(self, source: str, at: int, final: bool) -> int:
        opening = source[at : at + 9]
        closing = opening.startswith("</")
        initial = opening[1 + closing : 2 + closing]
        if initial.isalpha() and initial.isascii():
            return self.__tag(source, at, closing) or (len(source) if final else at)
        if opening in ("<", "</") and not final:
            return at
        if opening == "</" or opening[1:2] not in ("!", "?", "/"):
            self.handle_data("</" if closing else "<")
            return at + 1 + closing
        if opening.startswith(("</>", "<!-->", "<!--->")):
            if not closing:
                self.handle_comment("")
            return source.index(">", at) + 1
        if opening.startswith("<!--"):
            start, terminator, report = at + 4, "--!?>", self.handle_comment
        elif opening == "<![CDATA[":
            start, terminator, report = at + 3, r"\]\]>", self.unknown_decl
        elif opening.lower() == "<!doctype":
            start, terminator, report = at + 2, ">", self.handle_decl
        else:
            start, terminator, report = at + 2, ">", self.handle_pi if opening[1] == "?" else self.handle_comment
        found = re.compile(terminator).search(source, start)
        if found is None and not final:
            return at
        report(source[start : found.start()] if found else source[start:])
        return found.end() if found else len(source)

    def __tag(self, source: str, at: int, closing: bool) -> int | None:
        name = re.compile(_TAG_NAME).match(source, at + 1 + closing)
        assert name is not None
        tag, end = name[0].lower(), name.end()
        attributes = []
        next_attribute = re.compile(_ATTRIBUTE).match
        while found := next_attribute(source, end):
            attributes.append((found[1].lower(), _attribute_value(found[3]) if found[2] else None))
            end = found.end()
        ending = re.compile(_TAG_END).match(source, end)
        if ending is None:
            return None
        if closing:
            self.handle_endtag(tag)
            self.cdata_elem = None
            return ending.end()
        self.lasttag = tag
        self.__start_tag_text = source[at : ending.end()]
        if ending[0].endswith("/>"):
            self.handle_startendtag(tag, attributes)
        else:
            self.handle_starttag(tag, attributes)
            if tag in self.CDATA_CONTENT_ELEMENTS + self.RCDATA_CONTENT_ELEMENTS or (
                self.scripting and tag == "noscript"
            ):
                self.cdata_elem = tag
        return ending.end()

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """Called for `<tag name="value">`."""

    def handle_endtag(self, tag: str) -> None:
        """Called for `</tag>`."""

    def handle_data(self, data: str) -> None:
        """Called for text."""

    def handle_charref(self, name: str) -> None:
        """Called for `&#name;` when references are not converted."""

    def handle_entityref(self, name: str) -> None:
        """Called for `&name;` when references are not converted."""

    def handle_comment(self, data: str) -> None:
        """Called for `<!--data-->`."""

    def handle_decl(self, data: str) -> None:
        """Called for the document type."""

    def handle_pi(self, data: str) -> None:
        """Called for `<?data>`."""

    def unknown_decl(self, data: str) -> None:
        """Called for `<![data]]>`."""
