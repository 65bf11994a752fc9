"""Reading, searching, building and writing XML."""

from __future__ import annotations

from ._builder import TreeBuilder
from ._element import PI, Comment, Element, ProcessingInstruction, QName, SubElement, indent, iselement
from ._parser import XMLParser
from ._source import ParseError
from ._tree import (
    XML,
    XMLID,
    ElementTree,
    XMLPullParser,
    dump,
    fromstring,
    fromstringlist,
    iterparse,
    parse,
    tostring,
    tostringlist,
)
from ._writer import register_namespace

__all__ = [
    "PI",
    "XML",
    "XMLID",
    "Comment",
    "Element",
    "ElementTree",
    "ParseError",
    "ProcessingInstruction",
    "QName",
    "SubElement",
    "TreeBuilder",
    "XMLParser",
    "XMLPullParser",
    "dump",
    "fromstring",
    "fromstringlist",
    "indent",
    "iselement",
    "iterparse",
    "parse",
    "register_namespace",
    "tostring",
    "tostringlist",
]
