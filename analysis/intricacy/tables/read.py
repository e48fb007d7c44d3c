"""Read the table in a CSV, XLSX, XLS or JSON file, as people save them."""

import os
import warnings
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import IO

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Mask
from intricacy.tables.grid import Header
from intricacy.tables.json_records import json_grid
from intricacy.tables.numbers import is_number_like
from intricacy.tables.table import Column, Table, Warn, header_key

Source = str | os.PathLike[str] | IO[bytes]

MOST_BYTES = 500_000_000
WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_table(
    source: Source,
    expected: Collection[str] = (),
    warn: Warn = warnings.warn,
    sheet: str | None = None,
) -> Table:
    """Read a path, or an open binary file such as an upload.

    The `expected` column names pick the separator or the sheet, and the header's row.
    """
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_table(file, expected, warn, sheet)
    name = PurePath(str(getattr(source, "name", "The table"))).name
    content = source.read(MOST_BYTES + 1)
    if len(content) > MOST_BYTES:
        raise InputError(f"{name} is larger than {MOST_BYTES // 10**6} MB, the limit for a table.")
    keys = set(map(header_key, expected))
    is_json = name.lower().endswith(".json")
    is_csv = not is_json and not content.startswith(WORKBOOK_SIGNATURES)
    if sheet and (is_json or is_csv):
        raise InputError(f"{name} is no workbook, so it has no sheet '{sheet}'.")
    if is_json:
        header, columns = json_grid(name, content)
    elif is_csv:
        from intricacy.tables.delimited import csv_grid

        header, columns = csv_grid(name, content, keys)
    else:
        from intricacy.tables.sheets import sheet_grid

        header, columns = sheet_grid(name, content, keys, sheet)
    table = _table(name, header, columns, is_csv)
    # Sorting a sheet with its header leaves data above it.
    if any(is_number_like(cell) for line in header.above for cell in line[1:]):
        warn(
            f"{name}: the header is in row {len(header.above) + 1}. "
            "The rows above it are left out, though they hold numbers."
        )
    return table


def _table(name: str, header: Header, columns: list[Column], is_csv: bool) -> Table:
    first, width = len(header.above) + 2, len(header.cells)
    if len(overlong := np.flatnonzero(_filled_rows(columns[width:]))):
        raise InputError(
            f"{name}, row {overlong[0] + first}: there are more cells than the header has. "
            "A decimal comma, or text with a comma, needs quotes around it."
        )
    rows = np.flatnonzero(_filled_rows(columns))
    if len(rows) == 0:
        raise InputError(f"{name} has no rows of data under a header.")
    if len(rows) < len(columns[0].codes):
        columns = [Column(distinct, codes[rows]) for distinct, codes in columns]
    names = [cell.strip() for cell in header.cells]
    return Table(name, names, columns[:width], rows + first, is_csv)


def _filled_rows(columns: list[Column]) -> Mask:
    filled = np.zeros(len(columns[0].codes) if columns else 0, dtype=bool)
    for distinct, codes in columns:
        if not filled.all():
            filled |= np.array([bool(cell.strip()) for cell in distinct])[codes]
    return filled
