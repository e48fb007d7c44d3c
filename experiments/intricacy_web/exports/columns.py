"""One list of columns drives each export, its codebook and the archive's metadata."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, repeat
from typing import Any, Literal

from django.db.models import (
    Expression,
    ExpressionWrapper,
    F,
    Field,
    Func,
    QuerySet,
    Subquery,
    TextField,
    Value,
)

from intricacy_web.studies.models import Study

ROWS_AT_ONCE = 500
BOOLEANS: Mapping[Any, Any] = {0: False, 1: True}  # as SQLite stores them


@dataclass(frozen=True)
class Options:
    outside_ids: bool = False
    previews: bool = False


@dataclass(frozen=True)
class Column:
    name: str
    type: Literal["text", "integer", "number", "boolean", "time"]
    description: str
    source: str | Expression | Subquery = ""  # where the query has it, if not under `name`
    is_identifying: bool = False  # absent without the option `outside_ids`
    may_identify: bool = False  # empty without it
    # Where the query has only a key: the study's values by that key.
    lookup: Callable[[Study], Mapping[Any, Any]] | None = None


SIMULATED = Column(
    "simulated", "boolean", "TRUE if the study is simulated, so that no person gave these data."
)


@dataclass(frozen=True)
class ExportTable:
    name: str
    title: str
    description: str
    own_columns: Sequence[Column]
    query: Callable[[Study, Options], QuerySet[Any, Any]]
    # Where the database cannot give the columns as they are: from a query's row to their values.
    unpack: Callable[[Any], Mapping[str, Any]] | None = None
    late_columns: Callable[[], Sequence[Column]] = tuple  # those that are slow to import

    def columns(self, options: Options) -> list[Column]:
        wanted = [c for c in self.own_columns if options.outside_ids or not c.is_identifying]
        if not options.outside_ids:
            empty = Value(None, TextField())
            wanted = [replace(c, source=empty) if c.may_identify else c for c in wanted]
        return [*wanted, *self.late_columns(), SIMULATED]

    def header(self, options: Options) -> list[str]:
        return [column.name for column in self.columns(options)]

    def rows(self, study: Study, options: Options) -> Iterator[tuple[Any, ...]]:
        """Read a part at a time."""
        return chain.from_iterable(self._parts(study, options))

    def _parts(self, study: Study, options: Options) -> Iterator[Iterable[tuple[Any, ...]]]:
        """Values are translated a column at a time, which Django would do a cell at a time."""
        query, columns = self.query(study, options), self.columns(options)[:-1]
        rows: Iterator[tuple[Any, ...]]
        if self.unpack:
            keys = [str(column.source or column.name) for column in columns]
            records = map(self.unpack, query.iterator(ROWS_AT_ONCE))
            rows = (tuple(map(record.get, keys)) for record in records)
        else:
            rows = query.values_list(*map(_as_stored, columns)).iterator(ROWS_AT_ONCE)
        meanings = {at: BOOLEANS for at, c in enumerate(columns) if c.type == "boolean"}
        meanings |= {at: c.lookup(study) for at, c in enumerate(columns) if c.lookup}
        while values := list[Iterable[Any]](zip(*islice(rows, ROWS_AT_ONCE), strict=True)):
            for at, meaning in meanings.items():
                values[at] = map(meaning.get, values[at])
            yield zip(*values, repeat(study.is_simulated))


def _as_stored(column: Column) -> str | Expression | Subquery:
    source = column.source or column.name
    return ExpressionWrapper(F(str(source)), Field()) if column.type == "boolean" else source


def utc_time(field: str | Expression) -> Expression:
    """A time as ISO 8601 text. The database does this many times faster than Python would."""
    template = "REPLACE(SUBSTR(CAST(%(expressions)s AS text), 1, 19), ' ', 'T') || 'Z'"
    return Func(field, template=template, output_field=TextField())
