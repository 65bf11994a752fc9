"""Encodings and error handlers by name."""

from __future__ import annotations

import _codecs

from ._incremental import BufferedIncrementalDecoder as BufferedIncrementalDecoder
from ._incremental import BufferedIncrementalEncoder as BufferedIncrementalEncoder
from ._incremental import IncrementalDecoder as IncrementalDecoder
from ._incremental import IncrementalEncoder as IncrementalEncoder
from ._incremental import TextDecoder as _TextDecoder
from ._incremental import TextEncoder as _TextEncoder
from ._streams import Codec as Codec
from ._streams import StreamReader as StreamReader
from ._streams import StreamReaderWriter as StreamReaderWriter
from ._streams import StreamRecoder as StreamRecoder
from ._streams import StreamWriter as StreamWriter
from ._streams import TextReader as _TextReader
from ._streams import TextWriter as _TextWriter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = BOM32_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = BOM32_BE = b"\xfe\xff"
BOM_UTF32 = BOM_UTF32_LE = BOM64_LE = b"\xff\xfe\x00\x00"
BOM_UTF32_BE = BOM64_BE = b"\x00\x00\xfe\xff"

_open_file: Any = open
_searches: list[Callable[[str], Any]] = []
_found: dict[str, CodecInfo] = {}
_handlers: dict[str, Callable[[Any], Any]] = {}


class CodecInfo(tuple):
    """The parts of a codec."""

    name: str
    encode: Any
    decode: Any
    streamreader: Any
    streamwriter: Any
    incrementalencoder: Any
    incrementaldecoder: Any
    _is_text_encoding: bool

    def __new__(
        cls,
        encode: Any,
        decode: Any,
        streamreader: Any = None,
        streamwriter: Any = None,
        incrementalencoder: Any = None,
        incrementaldecoder: Any = None,
        name: Any = None,
        *,
        _is_text_encoding: bool = True,
    ) -> CodecInfo:
        info = super().__new__(cls, (encode, decode, streamreader, streamwriter))
        info.encode, info.decode, info.streamreader, info.streamwriter = info
        info.incrementalencoder, info.incrementaldecoder = incrementalencoder, incrementaldecoder
        info.name, info._is_text_encoding = name, _is_text_encoding
        return info

    def __repr__(self) -> str:
        return f"<codecs.CodecInfo object for encoding {self.name} at {id(self):#x}>"


def _built_in(name: str) -> CodecInfo:
    def encode(text: str, errors: str | None = "strict") -> tuple[bytes, int]:
        if not isinstance(text, str):
            raise TypeError(f"{name.replace('-', '_')}_encode() argument 1 must be str, not {type(text).__name__}")
        return _codecs.encode_chunk(name, text, errors or "strict")[0], len(text)

    def decode(data: Any, errors: str | None = "strict", final: bool = True) -> tuple[str, int]:
        if isinstance(data, str) and name.endswith("escape"):
            data = data.encode()
        text, used, _ = _codecs.decode_chunk(name, data, errors or "strict", final)
        return text, used

    bases = (_TextReader, _TextWriter, _TextEncoder, _TextDecoder)
    reader, writer, encoder, decoder = [type(base.__bases__[0].__name__, (base,), {"_name": name}) for base in bases]
    return CodecInfo(encode, decode, reader, writer, encoder, decoder, name)


def _search(encoding: str) -> CodecInfo:
    if name := _codecs.name(encoding):
        if name not in _found:
            _found[name] = _built_in(name)
        return _found[name]
    from ._transforms import find

    for search in (find, *_searches):
        if (parts := search(_codecs.normalize(encoding))) is None:
            continue
        if not isinstance(parts, tuple) or len(parts) != 4:
            raise TypeError("codec search functions must return 4-tuples")
        return parts if isinstance(parts, CodecInfo) else CodecInfo(*parts)
    raise LookupError(f"unknown encoding: {encoding}")


def lookup(encoding: str, /) -> CodecInfo:
    if not isinstance(encoding, str):
        raise TypeError(f"lookup() argument must be str, not {type(encoding).__name__}")
    if encoding not in _found:
        _found[encoding] = _search(encoding)
    return _found[encoding]


def register(search: Callable[[str], Any], /) -> None:
    if not callable(search):
        raise TypeError("argument must be callable")
    _searches.append(search)


def unregister(search: Callable[[str], Any], /) -> None:
    if search in _searches:
        _searches.remove(search)
        _found.clear()


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).encode(obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).decode(obj, errors)[0]


def _convert_text(direction: str, value: Any, encoding: str, errors: str) -> Any:
    """What `str.encode` and `bytes.decode` do with an encoding that is not built in."""
    info = lookup(encoding)
    advice = f"use codecs.{direction}() to"
    if not info._is_text_encoding:
        raise LookupError(f"'{encoding}' is not a text encoding; {advice} handle arbitrary codecs")
    result = getattr(info, direction)(value, errors)[0]
    wanted = bytes if direction == "encode" else str
    if not isinstance(result, wanted):
        mismatch = f"returned '{type(result).__name__}' instead of '{wanted.__name__}'"
        raise TypeError(f"'{encoding}' {direction}r {mismatch}; {advice} {direction} to arbitrary types")
    return result


def __getattr__(attribute: str) -> Any:
    """The functions of single codecs, such as `utf_8_decode`."""
    encoding, _, direction = attribute.rpartition("_")
    if direction == "encode" and _codecs.name(encoding):
        return lookup(encoding).encode
    if direction == "decode" and _codecs.name(encoding):
        whole = not encoding.startswith("utf")
        return lambda data, errors=None, final=whole: lookup(encoding).decode(data, errors, final)
    raise AttributeError(f"module 'codecs' has no attribute '{attribute}'")


def getencoder(encoding: str) -> Any:
    return lookup(encoding).encode


def getdecoder(encoding: str) -> Any:
    return lookup(encoding).decode


def getreader(encoding: str) -> Any:
    return lookup(encoding).streamreader


def getwriter(encoding: str) -> Any:
    return lookup(encoding).streamwriter


def _required(part: Any, encoding: str) -> Any:
    if part is None:
        raise LookupError(encoding)
    return part


def getincrementalencoder(encoding: str) -> Any:
    return _required(lookup(encoding).incrementalencoder, encoding)


def getincrementaldecoder(encoding: str) -> Any:
    return _required(lookup(encoding).incrementaldecoder, encoding)


def _stream(convert: Any, chunks: Iterable[Any], end: Any) -> Iterator[Any]:
    yield from filter(None, map(convert, chunks))
    if rest := convert(end, True):
        yield rest


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict", **kwargs: Any) -> Iterator[Any]:
    yield from _stream(getincrementalencoder(encoding)(errors, **kwargs).encode, iterator, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict", **kwargs: Any) -> Iterator[Any]:
    yield from _stream(getincrementaldecoder(encoding)(errors, **kwargs).decode, iterator, b"")


def open(
    filename: Any, mode: str = "r", encoding: str | None = None, errors: str = "strict", buffering: int = -1
) -> Any:
    if encoding is None:
        return _open_file(filename, mode, buffering)
    info = lookup(encoding)
    file = _open_file(filename, mode.replace("b", "") + "b", buffering)
    stream = StreamReaderWriter(file, info.streamreader, info.streamwriter, errors)
    stream.encoding = encoding
    return stream


def EncodedFile(
    file: Any, data_encoding: str, file_encoding: str | None = None, errors: str = "strict"
) -> StreamRecoder:
    front, back = lookup(data_encoding), lookup(file_encoding or data_encoding)
    stream = StreamRecoder(file, front.encode, front.decode, back.streamreader, back.streamwriter, errors)
    stream.data_encoding, stream.file_encoding = data_encoding, file_encoding or data_encoding
    return stream


def register_error(name: str, handler: Callable[[Any], Any], /) -> None:
    if not callable(handler):
        raise TypeError("handler must be callable")
    _handlers[name] = handler


def lookup_error(name: str, /) -> Callable[[Any], Any]:
    if name not in _handlers:
        raise LookupError(f"unknown error handler name '{name}'")
    return _handlers[name]


def _standard_handler(name: str) -> Callable[[Any], Any]:
    def handle(error: Any, /) -> Any:
        if name == "strict":
            raise error if isinstance(error, BaseException) else TypeError("codec must pass exception instance")
        if isinstance(error, UnicodeEncodeError):
            repair = _codecs.repair_encoding(name, error.encoding, error.object[error.start : error.end])
            result = None if repair is None else (repair, error.end)
        elif isinstance(error, UnicodeDecodeError) and name not in ("xmlcharrefreplace", "namereplace"):
            result = _codecs.repair_decoding(name, error.encoding, error.object, error.start, error.end)
        else:
            raise TypeError(f"don't know how to handle {type(error).__name__} in error callback")
        if result is None:
            raise error
        return result

    _handlers[name] = handle
    return handle


strict_errors = _standard_handler("strict")
ignore_errors = _standard_handler("ignore")
replace_errors = _standard_handler("replace")
backslashreplace_errors = _standard_handler("backslashreplace")
xmlcharrefreplace_errors = _standard_handler("xmlcharrefreplace")
namereplace_errors = _standard_handler("namereplace")
_standard_handler("surrogateescape")
_standard_handler("surrogatepass")
