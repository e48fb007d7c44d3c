"""Read a table that was written as JSON: a list with an object per row."""

import re

import orjson

from intricacy.errors import InputError
from intricacy.tables.grid import Grid, cell_text, check_size
from intricacy.tables.table import Column

_NEXT_RUN = re.compile(rb"\}\]\r?\n\[\{")  # JATOS saves a line for each participant


def json_grid(name: str, content: bytes, encoding: str) -> Grid:
    try:
        rows = orjson.loads(_NEXT_RUN.sub(b"},{", content))
    except orjson.JSONDecodeError as error:
        raise InputError(f"{name} is not valid JSON: {error}.") from None
    if isinstance(rows, dict):  # jsPsych's collection of data, saved whole
        rows = rows.get("trials")
    if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{name} is not a table: in JSON, that is a list with an object per row.")
    names = list(dict.fromkeys(key for row in rows for key in row))
    check_size(name, len(rows), len(names))
    columns = [Column.of([json_text(row.get(key)) for row in rows]) for key in names]
    return Grid("JSON", [names], lambda _: columns, encoding, header_row=1)


def json_text(value: object) -> str:
    return orjson.dumps(value).decode() if isinstance(value, dict | list) else cell_text(value)
