"""Fills `corpus/` with first inputs, most of them cut from the tests. Run it with CPython 3.13."""

import ast
import hashlib
import json
import random
import re
import struct
from collections.abc import Iterator
from pathlib import Path

from programs import PRELUDE, program

FUZZ = Path(__file__).resolve().parent.parent
TESTS = FUZZ.parent / "tests/python"
MAX_LENGTH = 1500


def keep(target: str, data: bytes) -> None:
    if len(data) > MAX_LENGTH and target != "saved":
        return
    folder = FUZZ / "corpus" / target
    folder.mkdir(parents=True, exist_ok=True)
    (folder / hashlib.sha1(data).hexdigest()).write_bytes(data)


def names(statement: ast.stmt, context: type) -> set[str]:
    return {node.id for node in ast.walk(statement) if isinstance(node, ast.Name) and isinstance(node.ctx, context)}


def defined(statement: ast.stmt) -> set[str]:
    match statement:
        case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
            return {statement.name}
        case ast.Import() | ast.ImportFrom():
            return {(alias.asname or alias.name).partition(".")[0] for alias in statement.names}
    return names(statement, ast.Store)


def excerpts(module: ast.Module) -> Iterator[str]:
    """Each statement, after the earlier ones that define what it uses."""
    needs: dict[str, set[int]] = {}
    for index, statement in enumerate(module.body):
        needed = {index}.union(*(needs.get(name, ()) for name in names(statement, ast.Load)))
        needs |= dict.fromkeys(defined(statement), needed)
        if len(needed) < 12:
            yield "\n".join(ast.unparse(module.body[index]) for index in sorted(needed))


def literals(path: str) -> list[bytes]:
    nodes = ast.walk(ast.parse((TESTS / path).read_text()))
    texts = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    return [text.encode(errors="ignore") for text in texts if len(text) < 60]


def saved_session() -> bytes:
    """A header with every part, a NUL, and its payload."""

    def entry(path: str, kind: str, size: int) -> dict[str, object]:
        attributes = {"mode": 0o644, "modified": 5, "settings": [True, False], "is_from_host": False}
        return {"path": path, "kind": kind, "size": size, **attributes}

    def record(before: dict[str, object], after: dict[str, object]) -> dict[str, object]:
        return {"before": before, "after": after, "is_own": True}

    def file(text: bytes) -> dict[str, object]:
        return {"kind": "file", "digest": hashlib.sha256(text).hexdigest(), "size": len(text), "mode": 0o644}

    time = {"secs": 1, "nanos": 2}
    records = {
        "/workspace/a": record(file(b"old"), file(b"new")),
        "/workspace/folder/b": record(file(b"old"), {"kind": "absent"}),
        "/workspace/link": record({"kind": "link", "target": "../out"}, {"kind": "directory", "mode": 0o755}),
        "/workspace/link/c": record({"kind": "absent"}, file(b"")),
    }
    seen = {"version": 1, "digest": None, "proposed": None, "was_read": True}
    header = {
        "identity": {"lineage": None, "entropy_stream": 0, "forks": 0, "applied": {"a": 1}, "paused": None},
        "spent": dict.fromkeys(["fuel", "memory", "operations", "output", "written", "files"], 1),
        **{"time_spent": time, "uptime": time, "runs": 1, "tickets": 1},
        "seen": {"files": {"/workspace/a": seen}, "listings": {"/workspace": [1]}},
        "scratch": {"entries": [entry("/tmp/a", "directory", 0), entry("/tmp/a/b", "file", 4)], "last_handle": 1},
        "interpreter": {
            **{"guest": "", "version": "", "working_directory": None},
            **{"state_size": 9000, "page_count": 1, "pages_size": 4096, "portable_size": 2},
        },
        "changes": {"id": "5f0c2a91", "seal": "", "expires": 1, "records": records},
    }
    return json.dumps(header, separators=(",", ":")).encode() + b"\0text\1\0\0\0" + bytes(4096) + b"[]oldnewold"


random.seed(0)
for area in ("language", "containers", "numbers", "text"):
    for test in sorted((TESTS / area).glob("*.py")):
        for excerpt in excerpts(ast.parse(test.read_text())):
            keep("source", excerpt.encode(errors="ignore"))
for _ in range(1000):
    keep("source", (PRELUDE + program()).encode())
behaviour = (FUZZ.parent / "guest/regex/tests/behaviour.rs").read_bytes()
for pattern, subject in re.findall(rb'\(r?"(.*?)", r?"(.*?)"', behaviour):
    keep("regex", b"\0".join([b"", pattern, subject, rb"\g<0>\1"]))
for text in literals("text/seeded_formats.py") + literals("text/strings.py"):
    keep("format", random.randbytes(10) + text)
for text in (b"2024-02-29", b"23:59:01.5+01:00", b"2024-03-31T02:30:00+01:00", b"-1.50E+3", b"sNaN1"):
    for tag in range(14, 18):
        zone = b"\x0c\0\0\0Europe/Paris" if tag == 17 else b""
        keep("values", struct.pack("<BI", tag, len(text)) + text + zone)
keep("values", b"\x13\1\0\0\0R\1\0\0\0\1\0\0\0a\2")
keep("values", b"\x09\1\0\0\0" * 200 + b"\0")
for _ in range(200):
    keep("calls", random.randbytes(24 * 20))
keep("saved", saved_session())
