"""A table that was read: its columns as text or numbers, with errors that name the row."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Codes, Floats, Mask
from intricacy.scoring.ratings import encode
from intricacy.tables.description import UnsettledError, Way
from intricacy.tables.numbers import decimal_marks, parse_number

Warn = Callable[[str], object]  # told of whatever a reader passes over

_SEPARATORS = re.compile(r"[\s_.\-]+")


class Column(NamedTuple):
    """Long tables repeat their cells, so each distinct one is stored, and later parsed, once."""

    distinct: list[str]
    codes: Codes  # each row's position in `distinct`

    @classmethod
    def of(cls, cells: Sequence[str]) -> Self:
        return cls(*encode(cells))

    def map(self, change: Callable[[str], str]) -> "Column":
        changed = list(map(change, self.distinct))
        if changed == self.distinct:
            return self
        distinct, recoded = encode(changed)
        return Column(distinct, recoded[self.codes])

    def test(self, holds: Callable[[str], object]) -> Mask:
        """The rows whose cell passes the test."""
        passes = np.array([bool(holds(cell)) for cell in self.distinct], dtype=bool)
        return passes[self.codes] if passes.any() else np.zeros(len(self.codes), dtype=bool)

    def take(self, rows: Mask | Codes) -> "Column":
        """Some rows, without the cells that only other rows have."""
        codes = self.codes[rows]
        used = np.zeros(len(self.distinct), dtype=bool)
        used[codes] = True
        distinct = [self.distinct[code] for code in np.flatnonzero(used).tolist()]
        return Column(distinct, (np.cumsum(used) - 1)[codes])

    def cell(self, row: int | np.integer) -> str:
        return self.distinct[int(self.codes[row])]


class Origin(NamedTuple):
    """Where in a file a table was found."""

    file: str
    kind: str  # such as "CSV" or "SPSS"
    encoding: str | None
    sheet: str | None
    sheets: Sequence[str]
    header_row: int  # 0 if there is none


@dataclass(frozen=True, eq=False)
class Table:
    """Cells have no spaces around them, nor the apostrophe that protected them in a CSV file."""

    header: list[str]
    titles: list[str]  # what a second row of the header, or a variable's label, says of each column
    columns: list[Column]
    row_numbers: Codes  # as a spreadsheet shows them
    origins: list[Origin]
    origin: Codes  # each row's position in `origins`

    def __len__(self) -> int:
        return len(self.row_numbers)

    @property
    def name(self) -> str:
        first, *others = self.origins
        return f"{first.file} (with {len(others):,} more)" if others else first.file

    @cached_property
    def called(self) -> list[str]:
        """A name for each column that no other has: its header, where that will do."""
        count = Counter(self.header)
        return [
            name if name and count[name] == 1 else f"{name} (column {n})" if name else f"column {n}"
            for n, name in enumerate(self.header, 1)
        ]

    def find(self, *names: str) -> int | None:
        """The column with the first of these names that occurs, in any letter case."""
        for name in names:
            found = self._by_key.get(squashed(name), [])
            exact = [column for column in found if self.called[column] == name]
            if len(exact) == 1 and len({header_key(self.header[c]) for c in found}) == len(found):
                return exact[0]
            if len(found) > 1:
                raise InputError(f"{self.name} has more than one column named '{name}'.")
            if found:
                return found[0]
        return None

    def require(self, *names: str, way: Way | None = None) -> int:
        if (column := self.find(*names)) is not None:
            return column
        columns = listing(self.called, 12)
        cause = f"{self.name} has no column named '{names[0]}'. Its columns are: {columns}."
        raise UnsettledError(cause, *filter(None, [way]))

    def __getitem__(self, name: str) -> Column:
        return self.columns[self.place(name)]

    def place(self, name: str, way: Way | None = None) -> int:
        """As `require`, but a column that is called exactly so has no rival."""
        return self._places[name] if name in self._places else self.require(name, way=way)

    def names(self, column: int) -> Column:
        """The column's cells, of which none may be empty."""
        names, codes = self.columns[column]
        if "" in names:
            blank = np.argmax(codes == names.index(""))
            raise self.error(blank, f"the cell under '{self.called[column]}' is empty.")
        return self.columns[column]

    def text(self, column: int) -> list[str]:
        distinct, codes = self.columns[column]
        return [distinct[code] for code in codes.tolist()]

    def number(self, cell: str) -> float:
        return parse_number(cell, lambda: self._decimal_marks)

    def numbers(
        self,
        column: int,
        read: Callable[[str], float] | None = None,
        ways: Callable[[str], Iterable[Way]] = lambda cell: (),
    ) -> Floats:
        """NaN stands for an empty cell. Anything else that is no number is refused."""
        cells, codes = self.columns[column]
        values: list[float] = []
        try:
            values.extend(map(read or self.number, cells))
        except ValueError as error:
            cell = cells[len(values)]
            reason = f"'{cell[:40]}' under '{self.called[column]}' {error}."
            raise self.error(np.argmax(codes == len(values)), reason, *ways(cell)) from None
        return np.array(values, dtype=np.float64)[codes]

    def take(self, rows: Mask) -> Self:
        if rows.all():
            return self
        columns = [column.take(rows) for column in self.columns]
        return replace(
            self, columns=columns, row_numbers=self.row_numbers[rows], origin=self.origin[rows]
        )

    def plus(self, columns: dict[str, Column]) -> Self:
        """With further columns, derived from the others."""
        new = {name: column for name, column in columns.items() if name not in self._places}
        return replace(
            self,
            header=[*self.header, *new],
            titles=self.titles + [""] * len(new),
            columns=[*self.columns, *new.values()],
        )

    def error(self, row: int | np.integer, reason: str, *ways: Way) -> InputError:
        return UnsettledError(self.note([int(row)], reason), *ways)

    def note(self, rows: Codes | list[int], remark: str) -> str:
        files = self.origin[rows]
        if (files != files[0]).any():
            return f"{len(rows):,} rows of {len(np.unique(files)):,} files: {remark}"
        numbers = ", ".join(map(str, self.row_numbers[rows[:5]].tolist()))
        numbers += f" and {len(rows) - 5:,} more" if len(rows) > 5 else ""
        file = self.origins[files[0]].file
        return f"{file}, {'rows' if len(rows) > 1 else 'row'} {numbers}: {remark}"

    @cached_property
    def _places(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.called)}

    @cached_property
    def _by_key(self) -> dict[str, list[int]]:
        columns: dict[str, list[int]] = {}
        for column, name in enumerate(self.header):
            columns.setdefault(squashed(name or self.called[column]), []).append(column)
        return columns

    @cached_property
    def _decimal_marks(self) -> set[str]:
        return decimal_marks([cell for column in self.columns for cell in column.distinct])


def header_key(name: str) -> str:
    """A name in one spelling: "Edge Density" is `edge_density`."""
    return _SEPARATORS.sub("_", name.casefold()).strip("_")


def squashed(name: str) -> str:
    """What headers are compared by, so that WorkerId is `worker_id`."""
    return _SEPARATORS.sub("", name.casefold())


def words(name: str) -> list[str]:
    """In lower case: those of "meanRT_2" are mean and rt."""
    return re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())


def listing(items: Iterable[str], most: int = 5) -> str:
    names = list(items)
    rest = f" and {len(names) - most:,} more" if len(names) > most else ""
    return (
        ", ".join(name if len(name) <= 120 else f"{name[:117]}..." for name in names[:most]) + rest
    )
