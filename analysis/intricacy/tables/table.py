"""A table that was read: its columns as text or numbers, with errors that name the row."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Codes, Floats, Mask
from intricacy.scoring.ratings import encode
from intricacy.tables.cells import unprotect
from intricacy.tables.numbers import decimal_marks, parse_number

Warn = Callable[[str], object]  # told of whatever a reader passes over


class Column(NamedTuple):
    """Long tables repeat their cells, so each distinct one is stored, and later parsed, once."""

    distinct: list[str]
    codes: Codes  # each row's position in `distinct`


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    header: list[str]
    columns: list[Column]
    row_numbers: Codes  # as a spreadsheet shows them
    is_csv: bool

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that occurs, in any letter case."""
        for name in names:
            if self._keys.count(key := header_key(name)) > 1:
                raise InputError(f"{self.name} has more than one column named '{name}'.")
            if key in self._keys:
                return self._keys.index(key)
        return None

    def require(self, *names: str) -> int:
        column = self.find(*names)
        if column is None:
            raise InputError(
                f"{self.name} has no column named '{names[0]}'. "
                f"Its columns are: {listing(filter(None, self.header), 12)}."
            )
        return column

    def labels(self, column: int) -> Column:
        """The column's text, without the spaces around it or the apostrophe that protected it."""
        cells, codes = self.columns[column]
        texts = list(map(str.strip, cells))
        if self.is_csv and "'" in "".join(texts):
            texts = list(map(unprotect, texts))
        if texts == cells:
            return self.columns[column]
        distinct, recoded = encode(texts)
        return Column(distinct, recoded[codes])

    def names(self, column: int, needed: Mask) -> Column:
        """The column's labels, which the `needed` rows must have."""
        names, codes = labels = self.labels(column)
        if "" in names and (blank := needed & (codes == names.index(""))).any():
            raise self.error(blank.argmax(), f"the cell under '{self.header[column]}' is empty.")
        return labels

    def text(self, column: int) -> list[str]:
        distinct, codes = self.labels(column)
        return [distinct[code] for code in codes.tolist()]

    def numbers(self, column: int) -> Floats:
        """NaN stands for an empty cell. Anything else that is no number is refused."""
        cells, codes = self.columns[column]
        values, marks = [], lambda: self._decimal_marks
        try:
            for cell in cells:
                values.append(parse_number(cell, marks))
        except ValueError as error:
            reason = f"'{cell[:40]}' under '{self.header[column]}' {error}."
            raise self.error(np.argmax(codes == len(values)), reason) from None
        return np.array(values)[codes]

    def error(self, row: int | np.integer, reason: str) -> InputError:
        return InputError(f"{self.name}, row {self.row_numbers[row]}: {reason}")

    def note(self, rows: Codes | list[int], remark: str) -> str:
        numbers = listing(map(str, self.row_numbers[rows].tolist()))
        return f"{self.name}, {'rows' if len(rows) > 1 else 'row'} {numbers}: {remark}"

    @cached_property
    def _keys(self) -> list[str]:
        return list(map(header_key, self.header))

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return decimal_marks([cell for column in self.columns for cell in column.distinct])


def header_key(name: str) -> str:
    """What headers are compared by: "Edge Density" is `edge_density`."""
    return re.sub(r"[\s_.\-]+", "_", name.casefold()).strip("_")


def listing(items: Iterable[str], most: int = 5) -> str:
    names = list(items)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + rest
