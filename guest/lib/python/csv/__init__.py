"""Comma-separated values. The reader and the writer are in `_csv`."""

from __future__ import annotations

import _csv
from _csv import (
    QUOTE_ALL,
    QUOTE_MINIMAL,
    QUOTE_NONE,
    QUOTE_NONNUMERIC,
    QUOTE_NOTNULL,
    QUOTE_STRINGS,
    Error,
    field_size_limit,
    get_dialect,
    list_dialects,
    reader,
    register_dialect,
    unregister_dialect,
    writer,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

__all__ = ["QUOTE_ALL", "QUOTE_MINIMAL", "QUOTE_NONE", "QUOTE_NONNUMERIC", "QUOTE_NOTNULL", "QUOTE_STRINGS", "Error"]
__all__ += ["field_size_limit", "get_dialect", "list_dialects", "register_dialect", "unregister_dialect"]
__all__ += ["reader", "writer", "Dialect", "DictReader", "DictWriter", "Sniffer", "excel", "excel_tab", "unix_dialect"]

_record = vars(_csv)["_record"]


class Dialect:
    delimiter: Any = None
    quotechar: Any = None
    escapechar: Any = None
    doublequote: Any = None
    skipinitialspace: Any = None
    lineterminator: Any = None
    quoting: Any = None

    def __init__(self: Any) -> None:
        try:
            _csv.Dialect(self)
        except TypeError as problem:
            raise Error(*problem.args) from None


class excel(Dialect):
    delimiter, quotechar, lineterminator = ",", '"', "\r\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_MINIMAL


class excel_tab(excel):
    delimiter = "\t"


class unix_dialect(Dialect):
    delimiter, quotechar, lineterminator = ",", '"', "\n"
    doublequote, skipinitialspace, quoting = True, False, QUOTE_ALL


register_dialect("excel")
register_dialect("excel-tab", delimiter="\t")
register_dialect("unix", lineterminator="\n", quoting=QUOTE_ALL)


def _reusable(names: Any) -> Any:
    return list(names) if hasattr(names, "__next__") else names


class DictReader:
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self,
        f: Iterable[str],
        fieldnames: Any = None,
        restkey: Any = None,
        restval: Any = None,
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.reader = reader(f, dialect, *args, **kwds)
        self.dialect, self.restkey, self.restval = dialect, restkey, restval
        self._header = _reusable(fieldnames)

    @property
    def line_num(self) -> int:
        return self.reader.line_num

    @property
    def fieldnames(self) -> Any:
        if self._header is None:
            self._header = next(self.reader, None)
        return self._header

    @fieldnames.setter
    def fieldnames(self, names: Any) -> None:
        self._header = names

    def __iter__(self) -> DictReader:
        return self

    def __next__(self) -> dict[Any, Any]:
        names = self._header if type(self) is DictReader and self._header else self.fieldnames
        for fields in self.reader:
            if fields:
                record = _record(names, fields, self.restval)
                if len(fields) > len(names):
                    record[self.restkey] = fields[len(names) :]
                return record
        raise StopIteration


class DictWriter:
    __class_getitem__: Any = classmethod(type(list[int]))

    def __init__(
        self,
        f: Any,
        fieldnames: Any,
        restval: Any = "",
        extrasaction: str = "raise",
        dialect: Any = "excel",
        *args: Any,
        **kwds: Any,
    ) -> None:
        self.fieldnames, self.restval, self.extrasaction = _reusable(fieldnames), restval, extrasaction.lower()
        if self.extrasaction not in ("raise", "ignore"):
            raise ValueError(f"extrasaction ({self.extrasaction}) must be 'raise' or 'ignore'")
        self.writer = writer(f, dialect, *args, **kwds)

    def _fields(self, record: Any) -> list[Any]:
        names, absent = self.fieldnames, self.restval
        if self.extrasaction == "raise":
            keys = list(record.keys())
            if keys != names and (extra := [repr(key) for key in keys if key not in names]):
                raise ValueError(f"dict contains fields not in fieldnames: {', '.join(extra)}")
        return [record.get(name, absent) for name in names]

    def writeheader(self) -> Any:
        return self.writerow({name: name for name in self.fieldnames})

    def writerow(self, rowdict: Any) -> Any:
        return self.writer.writerow(self._fields(rowdict))

    def writerows(self, rowdicts: Iterable[Any]) -> None:
        self.writer.writerows(self._fields(record) for record in rowdicts)


class Sniffer:
    def __init__(self) -> None:
        self.preferred = [",", "\t", ";", " ", ":"]

    def sniff(self, sample: str, delimiters: Any = None) -> type[Dialect]:
        from ._sniffing import guess_format

        found = guess_format(sample, delimiters, self.preferred)
        if found is None:
            raise Error("Could not determine delimiter")
        made = type("dialect", (Dialect,), {"lineterminator": "\r\n", "quoting": QUOTE_MINIMAL, **found})
        made.__qualname__ = "Sniffer.sniff.<locals>.dialect"
        return made

    def has_header(self, sample: str) -> bool:
        from _io import StringIO

        from ._sniffing import looks_like_header

        dialect: Any = self.sniff(sample)
        return looks_like_header(reader(StringIO(sample), dialect))
