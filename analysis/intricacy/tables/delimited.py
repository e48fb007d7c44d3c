"""Read a CSV file, whichever separator and encoding it has."""

import codecs
import csv
import io
import re
from collections import Counter
from itertools import islice
from threading import Lock

import numpy as np
import pyarrow
import pyarrow.csv

from intricacy.errors import InputError
from intricacy.tables.cells import unprotect
from intricacy.tables.grid import MOST_COLUMNS, TOP_ROWS, Grid, Lines, check_size
from intricacy.tables.heading import likeliest
from intricacy.tables.table import Column

TOP_BYTES = 10_000_000  # room for a header of the most columns
SEPARATORS = "\t;,|"  # the first wins a tie, since a comma may be a decimal mark
_FIELD_LIMIT = Lock()


def csv_grid(name: str, content: bytes, encoding: str, keys: set[str]) -> Grid:
    """`content` is UTF-8, and was saved in `encoding`."""
    content = content.replace(codecs.BOM_UTF8, b"")  # files that were run together have one each
    start = content[:TOP_BYTES]
    tops = {separator: _top(start, separator) for separator in SEPARATORS}
    fits = {separator: _fit(top, keys) for separator, top in tops.items()}
    separator = max(fits, key=fits.__getitem__)
    if not any(fits[separator]) and _fit(_top(start, " "), set())[1] > 1:  # as R and MATLAB write
        separator, content = " ", re.sub(rb"(?m)^ +| +(?= |\r?$)", b"", content)
        tops[" "] = _top(content[:TOP_BYTES], " ")
    top = tops[separator]
    width = max(map(len, top), default=1) or 1
    if not content.endswith(b"\n"):
        content += b"\n"
    lines = max(content.count(b"\n"), content.count(b"\r") if b"\r" in content else 0)
    check_size(name, lines, width)
    if b'"' in content:
        content = _vet_quotes(name, content, separator)

    def below(skip: int) -> list[Column]:
        columns = _columns(name, content, separator, skip, lines, width)
        return [column.map(unprotect) for column in columns] if b"'" in content else columns

    if b"'" in content:
        top = [list(map(unprotect, line)) for line in top]
    return Grid("CSV", top, below, encoding)


def _top(start: bytes, separator: str) -> Lines:
    text = io.TextIOWrapper(io.BytesIO(start), "utf-8", "ignore", newline="")
    lines = islice(csv.reader(text, delimiter=separator, skipinitialspace=True), TOP_ROWS)
    with _FIELD_LIMIT:  # the limit is the whole process's, and jsPsych saves pictures in a cell
        usual = csv.field_size_limit(TOP_BYTES)
        try:
            return [line[: MOST_COLUMNS + 1] for line in lines]
        finally:
            csv.field_size_limit(usual)


def _fit(top: Lines, keys: set[str]) -> tuple[int, int]:
    """How many of the expected names a separator gives, and how many rows of one length."""
    lengths = Counter(len(line) for line in top if len(line) > 1)
    return (likeliest(top, keys)[1], max(lengths.values())) if lengths else (0, 0)


def _vet_quotes(name: str, content: bytes, separator: str) -> bytes:
    """Refuse a stray quote, which Arrow lets swallow rows, and drop spaces before opening ones."""
    ends = separator + "\r\n"
    quoted, unquoted, with_inner_quote = '"[^"]*(?:""[^"]*)*"', '[^"]*', f'(?! *")[^{ends}]*'
    field = f"(?:{quoted}|{unquoted}|{with_inner_quote})[{ends}]"
    fields = re.compile(f" *+((?:{field}){{1,999}})".encode())  # bounded, to bound its memory
    parts, position = [], 0
    while position < len(content):
        if not (found := fields.match(content, position)):
            line = _line(content, position)
            raise InputError(f"{name} is not valid CSV: look for a stray quote in line {line}.")
        parts.append(found[1])
        position = found.end()
    return b"".join(parts)


def _columns(
    name: str, content: bytes, separator: str, skip: int, lines: int, width: int
) -> list[Column]:
    check_size(name, lines, width)
    widths = {width}

    def note_width(row: pyarrow.csv.InvalidRow) -> str:
        widths.add(row.actual_columns)
        return "skip"

    table = pyarrow.csv.read_csv(
        pyarrow.BufferReader(content),
        pyarrow.csv.ReadOptions(
            use_threads=False,
            block_size=len(content) + 1,  # one block, so one list of distinct cells per column
            column_names=[str(column) for column in range(width)],
            skip_rows_after_names=skip,
        ),
        pyarrow.csv.ParseOptions(
            delimiter=separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            pad_short_rows=True,
            invalid_row_handler=note_width,
        ),
        pyarrow.csv.ConvertOptions(
            default_column_type=pyarrow.dictionary(pyarrow.int32(), pyarrow.string())
        ),
        pyarrow.system_memory_pool(),  # NumPy can reuse what this one frees
    )
    if max(widths) > width:
        return _columns(name, content, separator, skip, lines, max(widths))
    return [_column(cells) for column in table.columns for cells in column.chunks]


def _column(cells: pyarrow.DictionaryArray) -> Column:
    if cells.null_count:  # the padding of short rows
        cells = cells.dictionary_decode().fill_null("").dictionary_encode()
    # Arrow's own `to_numpy` would import pandas, wherever that is installed.
    return Column(cells.dictionary.to_pylist(), np.from_dlpack(cells.indices).astype(np.intp))


def _line(content: bytes, position: int) -> int:
    return len((content[:position] + b".").splitlines())
