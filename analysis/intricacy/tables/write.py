"""Write a table as CSV, XLSX, XLS or JSON. Text stays text, and nothing is ever cut short."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from types import NoneType
from typing import Any

import orjson

from intricacy.errors import InputError
from intricacy.tables.cells import SIGN, Plain, Rows, plain, protect
from intricacy.tables.workbooks import write_workbook

FORMATS = ("csv", "xlsx", "xls", "json")
BATCH_ROWS = 500
_FORMULA_AMONG = re.compile(f"\0[ ']*+{SIGN}")


def table_format(path: Path | None) -> str:
    """The format that `write_table` would use. Call it before long work, to refuse a bad name."""
    if path is None:
        return "csv"
    extension = path.suffix.lower().removeprefix(".")
    if extension not in FORMATS:
        raise InputError(f"{path}: the name must end in .csv, .xlsx, .xls or .json.")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}.")
    return extension


def write_table(path: Path | None, header: Sequence[str], rows: Rows) -> None:
    """Write in the format of the path's extension or, with no path, as CSV to standard output.

    A table that is refused leaves an existing file as it was.
    """
    if path is not None:
        path.write_bytes(table_bytes(table_format(path), header, rows))
        return
    sys.stdout.flush()
    sys.stdout.buffer.writelines(csv_chunks(header, rows))
    sys.stdout.buffer.flush()


def table_bytes(file_format: str, header: Sequence[str], rows: Rows) -> bytes:
    """A whole file in one of `FORMATS`."""
    if file_format == "csv":
        content = b"".join(csv_chunks(header, rows))
        # Excel needs the mark to read UTF-8. ASCII goes without, since it trips simple scripts.
        return content if content.isascii() else codecs.BOM_UTF8 + content
    if file_format == "json":
        return (json.dumps(records(header, rows), ensure_ascii=False, indent=2) + "\n").encode()
    stream = io.BytesIO()
    write_workbook(stream, file_format, {"table": (header, rows)})
    return stream.getvalue()


def records(header: Sequence[str], rows: Rows) -> list[dict[str, Plain]]:
    """The rows as dictionaries that are valid JSON."""
    return [dict(zip(header, map(plain, row), strict=True)) for row in rows]


def csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """UTF-8 CSV with no byte-order mark, a batch of rows at a time. Numbers lose no digits."""
    yield (",".join(_fields(header)) + "\n").encode()
    remaining = iter(rows)
    while batch := list(islice(remaining, BATCH_ROWS)):
        columns = map(_fields, zip(*batch, strict=True))
        yield ("\n".join(map(",".join, zip(*columns, strict=True))) + "\n").encode()


def excel_csv_chunks(header: Sequence[str], rows: Rows) -> Iterator[bytes]:
    """For a download: Excel reads UTF-8 only after a byte-order mark."""
    yield codecs.BOM_UTF8
    yield from csv_chunks(header, rows)


def _fields(cells: Sequence[Any]) -> Sequence[str]:
    """Some cells of a column as written. Those of one kind are formatted together."""
    kinds = set(map(type, cells))
    if kinds == {str}:
        return _texts(cells)
    if kinds <= {int, float, bool, NoneType}:
        return _numbers(cells)
    return [(_texts if isinstance(v, str) else _numbers)([v])[0] for v in map(plain, cells)]


def _texts(cells: Sequence[Any]) -> Sequence[str]:
    together = "\0" + "\0".join(cells)
    if not _needs_quotes(together) and not _FORMULA_AMONG.search(together):
        return cells
    protected = map(protect, cells)
    return ['"' + c.replace('"', '""') + '"' if _needs_quotes(c) else c for c in protected]


def _needs_quotes(text: str) -> bool:
    return any(map(text.__contains__, '",;\t\r\n'))


def _numbers(cells: Sequence[Any]) -> list[str]:
    """orjson finds the same shortest digits as `repr`, ten times as fast. NaN becomes null."""
    text = orjson.dumps(cells).decode()[1:-1].replace("null", "")
    # The one spelling that R, pandas and Excel all read.
    return text.replace("true", "TRUE").replace("false", "FALSE").split(",")
