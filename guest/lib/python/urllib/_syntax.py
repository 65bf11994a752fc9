"""URL syntax, after RFC 3986. Bytes are handled as ASCII text."""

from __future__ import annotations

from ._results import DefragResult, DefragResultBytes, ParseResult, ParseResultBytes, SplitResult, SplitResultBytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

uses_relative = [
    "",
    *"file ftp gopher http https imap mms nntp prospero rtsp rtsps rtspu sftp shttp svn svn+ssh wais ws wss".split(),
]
uses_netloc = uses_relative + "git git+ssh itms-services nfs rsync snews telnet".split()
uses_params = ["", *"ftp hdl http https imap mms prospero rtsp rtsps rtspu sftp shttp sip sips tel".split()]

_SCHEME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789+-."
_CONTROLS_AND_SPACE = "".join(map(chr, range(33)))
_HEX = "0123456789abcdefABCDEF"


def _as_text(*values: Any) -> list[str]:
    if any(value and isinstance(value, str) != isinstance(values[0], str) for value in values):
        raise TypeError("Cannot mix str and non-str arguments")
    return [value if isinstance(value, str) else value.decode("ascii") if value else "" for value in values]


def _is_ipv4(text: str) -> bool:
    parts = text.split(".")
    return len(parts) == 4 and all(part.isdecimal() and str(int(part)) == part and int(part) < 256 for part in parts)


def _is_ipv6(text: str) -> bool:
    address, percent, zone = text.partition("%")
    head, colon, last = address.rpartition(":")
    if _is_ipv4(last):
        address = head + colon + "0:0"
    left, gap, right = address.partition("::")
    groups = [group for half in (left, right) if half for group in half.split(":")]
    well_formed = all(0 < len(group) <= 4 and not group.strip(_HEX) for group in groups)
    return well_formed and (len(groups) < 8 if gap else len(groups) == 8) and bool(zone or not percent)


def _check_brackets(netloc: str) -> None:
    address = netloc.rpartition("@")[2]
    before, bracket, inside = address.partition("[")
    host, _, after = inside.partition("]")
    if ("[" in netloc) != ("]" in netloc) or (bracket and (before or after[:1] not in ("", ":"))):
        raise ValueError("Invalid IPv6 URL")
    if not bracket:
        host = address.partition(":")[0]
    if host.startswith("v"):
        version, _, rest = host[1:].partition(".")
        if not version or version.strip(_HEX) or not rest:
            raise ValueError("IPvFuture address is invalid")
    elif _is_ipv4(host):
        raise ValueError("An IPv4 address cannot be in brackets")
    elif not _is_ipv6(host):
        raise ValueError(f"{host!r} does not appear to be an IPv4 or IPv6 address")


def _check_lookalikes(netloc: str) -> None:
    from unicodedata import normalize

    folded = normalize("NFKC", netloc)
    if any(folded.count(delimiter) > netloc.count(delimiter) for delimiter in "/?#@:"):
        raise ValueError(f"netloc '{netloc}' contains invalid characters under NFKC normalization")


def urlsplit(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    if not isinstance(url, str):
        url, scheme = _as_text(url, scheme)
        return urlsplit(url, scheme, allow_fragments).encode()
    rest = url.lstrip(_CONTROLS_AND_SPACE).replace("\t", "").replace("\r", "").replace("\n", "")
    prefix, colon, after = rest.partition(":")
    if colon and prefix.isascii() and prefix[:1].isalpha() and not prefix.lower().strip(_SCHEME_CHARACTERS):
        scheme, rest = prefix.lower(), after
    netloc = fragment = ""
    if rest.startswith("//"):
        netloc = rest[2:].partition("/")[0].partition("?")[0].partition("#")[0]
        rest = rest[2 + len(netloc) :]
        if "[" in netloc or "]" in netloc:
            _check_brackets(netloc)
        if not netloc.isascii():
            _check_lookalikes(netloc)
    if allow_fragments:
        rest, _, fragment = rest.partition("#")
    path, _, query = rest.partition("?")
    return SplitResult(scheme, netloc, path, query, fragment)


def urlparse(url: Any, scheme: Any = "", allow_fragments: bool = True) -> Any:
    if not isinstance(url, str):
        url, scheme = _as_text(url, scheme)
        return urlparse(url, scheme, allow_fragments).encode()
    scheme, netloc, path, query, fragment = urlsplit(url, scheme, allow_fragments)
    params = ""
    if ";" in path and scheme in uses_params:
        folder, slash, leaf = path.rpartition("/")
        leaf, _, params = leaf.partition(";")
        path = folder + slash + leaf
    return ParseResult(scheme, netloc, path, params, query, fragment)


def urlunsplit(components: Iterable[Any]) -> Any:
    parts = tuple(components)
    scheme, netloc, url, query, fragment = _as_text(*parts)
    if netloc:
        url = f"//{netloc}{'' if url[:1] in ('', '/') else '/'}{url}"
    elif url.startswith("//") or (scheme and scheme in uses_netloc and url[:1] in ("", "/")):
        url = "//" + url
    url = (scheme and scheme + ":") + url + (query and "?" + query) + (fragment and "#" + fragment)
    return url if isinstance(parts[0], str) else url.encode("ascii")


def urlunparse(components: Iterable[Any]) -> Any:
    scheme, netloc, path, params, query, fragment = components
    if params:
        path += (";" if isinstance(path, str) else b";") + params
    return urlunsplit((scheme, netloc, path, query, fragment))


def _resolve_path(base: str, path: str) -> str:
    segments = path.split("/")
    if not path.startswith("/"):
        first, *rest = (base.split("/")[:-1] or [""][: not base]) + segments
        segments = [first, *filter(None, rest[:-1]), *rest[-1:]]
    kept: list[str] = []
    for segment in segments:
        if segment == "..":
            del kept[-1:]
        elif segment != ".":
            kept.append(segment)
    if segments[-1] in (".", ".."):
        kept.append("")
    return "/".join(kept) or "/"


def urljoin(base: Any, url: Any, allow_fragments: bool = True) -> Any:
    if not base or not url:
        return base or url
    if not isinstance(base, str) or not isinstance(url, str):
        base, url = _as_text(base, url)
        return urljoin(base, url, allow_fragments).encode("ascii")
    origin = urlparse(base, "", allow_fragments)
    scheme, netloc, path, params, query, fragment = urlparse(url, origin.scheme, allow_fragments)
    if scheme != origin.scheme or scheme not in uses_relative:
        return url
    if not netloc:
        netloc = origin.netloc
        if path or params:
            path = _resolve_path(origin.path, path)
        else:
            path, params, query = origin.path, origin.params, query or origin.query
    return urlunparse((scheme, netloc, path, params, query, fragment))


def urldefrag(url: Any) -> Any:
    if not isinstance(url, str):
        return urldefrag(*_as_text(url)).encode()
    if "#" not in url:
        return DefragResult(url, "")
    parts = urlparse(url)
    return DefragResult(urlunparse((*parts[:5], "")), parts.fragment)


def _refragment(parts: Any) -> Any:
    url, fragment = parts
    return url + ("#" if isinstance(url, str) else b"#") + fragment if fragment else url


DefragResult._joiner = DefragResultBytes._joiner = _refragment
SplitResult._joiner = SplitResultBytes._joiner = urlunsplit
ParseResult._joiner = ParseResultBytes._joiner = urlunparse
