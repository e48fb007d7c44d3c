"""Read the table in one file, as people save them."""

import os
import warnings
from collections.abc import Collection
from pathlib import Path, PurePath
from typing import IO

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Mask
from intricacy.tables.description import Description, UnsettledError, Way, no_effect
from intricacy.tables.formats import open_book
from intricacy.tables.grid import Book, Grid
from intricacy.tables.heading import Heading, find_heading, likeliest
from intricacy.tables.numbers import is_number, is_number_like
from intricacy.tables.table import Column, Origin, Table, Warn, squashed

Source = str | os.PathLike[str] | IO[bytes]


class NoTableError(InputError):
    """The file is empty, or has only a header."""


def read_table(source: Source, expected: Collection[str] = (), warn: Warn = warnings.warn) -> Table:
    """Read a path, or an open binary file such as an upload.

    The `expected` column names pick the separator or the sheet, and the header's row.
    """
    try:
        return read_file(source, file_name(source), expected, Description(), warn)
    except UnsettledError as error:
        raise error.only() from None


def file_name(source: Source) -> str:
    is_path = isinstance(source, str | os.PathLike)
    return PurePath(str(source if is_path else getattr(source, "name", "The table"))).name


def read_file(
    source: Source, name: str, expected: Collection[str], stated: Description, warn: Warn
) -> Table:
    if isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            return read_file(file, name, expected, stated, warn)
    keys = set(map(squashed, expected))
    book = open_book(name, source, keys, stated.encoding)
    sheet = _sheet(name, book, keys, stated.sheet, warn)
    grid = book.open(sheet or "")
    heading = find_heading(name, grid, keys, stated.header_row)
    # Sorting a sheet with its header leaves data above it.
    above = grid.top[: heading.above]
    if any(is_number_like(cell) for line in above for cell in line[1:]):
        warn(
            f"{name}: the header is in row {heading.above + 1}. "
            "The rows above it are left out, though they hold numbers."
        )
    origin = Origin(name, grid.kind, grid.encoding, sheet, book.sheets, heading.row)
    return _without_further_headers(_table(origin, grid, heading), warn)


def _sheet(name: str, book: Book, keys: set[str], stated: str | None, warn: Warn) -> str | None:
    if stated and not book.sheets:
        raise no_effect("sheet", f"{name} is no workbook, so it has no sheet '{stated}'.")
    way = Way("sheet", "choose one", book.sheets)
    if stated:
        same = [title for title in book.sheets if title.casefold() == stated.casefold()]
        if not same:
            raise UnsettledError(f"{name} has no sheet '{stated}'.", way)
        return stated if stated in same else same[0]
    if len(book.sheets) < 2:
        return next(iter(book.sheets), None)
    known, faults = {}, []
    for title in book.sheets:
        try:
            top = book.open(title).top
        except InputError as error:
            faults.append(str(error))
            continue
        if any(sum(bool(cell.strip()) for cell in line) > 1 for line in top):
            known[title] = likeliest(top, keys)[1]
    if faults and not any(known.values()):
        raise UnsettledError(faults[0], way._replace(purpose="read another sheet"))
    if not known:
        raise NoTableError(f"{name} has no sheet with a table.")
    for fault in faults:
        warn(fault)
    sheet, *rivals = (title for title in known if known[title] == max(known.values()))
    if rivals:
        titles = ", ".join(map(repr, (sheet, *rivals)))
        advice = Way("", "A file that holds only that one settles it too.")
        raise UnsettledError(f"{name}: the table could be any of {titles}.", way, advice)
    return sheet


def _table(origin: Origin, grid: Grid, heading: Heading) -> Table:
    columns = [column.map(str.strip) for column in grid.below(heading.end)]
    width = len(heading.names) if heading.row else len(columns)
    if len(overlong := np.flatnonzero(_filled_rows(columns[width:]))):
        raise InputError(
            f"{origin.file}, row {overlong[0] + heading.end + 1}: there are more cells than the "
            "header has. A decimal comma, or text with a comma, needs quotes around it."
        )
    filled = _filled_rows(columns)
    if not filled.any():
        raise NoTableError(f"{origin.file} has no rows of data under a header.")
    names, titles = ([*line, *[""] * width][:width] for line in (heading.names, heading.titles))
    # Only a file that a spreadsheet can open counts its header as a row.
    first = heading.end + 1 if grid.kind not in ("SPSS", "Stata") else 1
    rows = np.arange(first, first + len(filled))
    one_file = np.broadcast_to(np.intp(0), len(rows))
    return Table(names, titles, columns[:width], rows, [origin], one_file).take(filled)


def _filled_rows(columns: list[Column]) -> Mask:
    filled = np.zeros(len(columns[0].codes) if columns else 0, dtype=bool)
    for column in columns:
        if "" not in column.distinct:
            return ~np.zeros_like(filled)
        filled |= column.codes != column.distinct.index("")
    return filled


def _without_further_headers(table: Table, warn: Warn) -> Table:
    """Files that were run together each bring their header."""
    named = [column for column, name in enumerate(table.header) if name and not is_number(name)]
    names = {table.header[column] for column in named}
    if len(names) < 2 or all(names.isdisjoint(table.columns[c].distinct) for c in named[:2]):
        return table
    hits = sum(table.columns[column].test(names.__contains__).astype(int) for column in named)
    again = np.asarray(hits) > max(1, len(named) * 0.7)
    if not again.any():
        return table
    for column in named:
        if (moved := again & table.columns[column].test(table.header[column].__ne__)).any():
            raise table.error(
                moved.argmax(),
                "another header starts here, with other columns. Give the files one by one, "
                "and not run together.",
            )
    warn(table.note(np.flatnonzero(again), "left out, as a copy of the header."))
    if again.all():
        raise NoTableError(f"{table.name} has no rows of data under a header.")
    return table.take(~again)
