"""Find the table in a CSV file, whichever separator it has."""

import codecs
import csv
import io
import re

import numpy as np
import pyarrow
import pyarrow.csv

from intricacy.errors import InputError
from intricacy.tables.grid import Grid, Header, check_size, find_header
from intricacy.tables.table import Column


def csv_grid(name: str, content: bytes, keys: set[str]) -> Grid:
    content = content.removeprefix(codecs.BOM_UTF8)
    try:
        # ASCII, which most long tables are, need not be decoded whole to be known as valid.
        size = csv.field_size_limit()
        start = (content[:size] if content.isascii() else content).decode()[:size]
    except UnicodeDecodeError as error:
        raise InputError(
            f"{name}, row {_line(content, error.start)}: the text is not UTF-8. "
            "Save the table as 'CSV UTF-8' or XLSX."
        ) from None

    def header(separator: str) -> Header:
        top = io.StringIO(start, newline="")
        return find_header(csv.reader(top, delimiter=separator, skipinitialspace=True), keys)

    separator = max(",;\t", key=lambda separator: header(separator).fit)
    found = header(separator)
    if not content.endswith(b"\n"):
        content += b"\n"
    if b'"' in content:
        content = _vet_quotes(name, content, separator)
    return found, _columns(name, content, separator, len(found.above) + 1, max(len(found.cells), 1))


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


def _columns(name: str, content: bytes, separator: str, skip: int, width: int) -> list[Column]:
    check_size(name, max(content.count(b"\n"), content.count(b"\r")), width)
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
        return _columns(name, content, separator, skip, max(widths))
    return [_column(cells) for column in table.columns for cells in column.chunks]


def _column(cells: pyarrow.DictionaryArray) -> Column:
    if cells.null_count:  # the padding of short rows
        cells = cells.dictionary_decode().fill_null("").dictionary_encode()
    # Arrow's own `to_numpy` would import pandas, wherever that is installed.
    return Column(cells.dictionary.to_pylist(), np.from_dlpack(cells.indices).astype(np.intp))


def _line(content: bytes, position: int) -> int:
    return len((content[:position] + b".").splitlines())
