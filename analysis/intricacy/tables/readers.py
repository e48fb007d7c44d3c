"""Read tables with one row per image or per participant: measures, groups and answers."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intricacy.errors import InputError
from intricacy.tables import headers, roles
from intricacy.tables.description import Description
from intricacy.tables.names import shown_in
from intricacy.tables.read import Source, read_table
from intricacy.tables.rows import failures, not_included, summaries
from intricacy.tables.table import Column, Table, Warn, listing

LONGEST_ANSWER = 10_000  # characters, as for those who answer on the platform


@dataclass(frozen=True, eq=False)
class MeasureTable:
    images: list[str]
    names: list[str]  # the measures that the file has, in the order asked for
    values: NDArray[np.float64]  # images by measures, all finite


@dataclass(frozen=True)
class ScoreTable:
    scores: dict[str, float]  # by image, in the file's order
    groups: dict[str, str]  # of the images that have a filled cell under `group`
    summary: str = ""  # what was read, in sentences


def read_measures(source: Source, names: Sequence[str], warn: Warn = warnings.warn) -> MeasureTable:
    """Those of the measures `names` that the file has a column for."""
    table = read_table(source, (*headers.IMAGE, *names), warn)
    found = {name: column for name in names if (column := table.find(name)) is not None}
    empty = [name for name, column in found.items() if np.isnan(table.numbers(column)).all()]
    if empty:
        warn(f"{table.name}: left out, as empty columns: {listing(empty, 13)}.")
    found = {name: column for name, column in found.items() if name not in empty}
    if not found:
        raise InputError(f"{table.name} has values for none of the measures {', '.join(names)}.")
    image = table.require(*headers.IMAGE)
    values = np.column_stack([table.numbers(column) for column in found.values()])
    complete = ~np.isnan(values).any(axis=1)
    if not complete.any():
        raise InputError(f"{table.name}: every row has an empty measure.")
    if not complete.all():
        warn(table.note(np.flatnonzero(~complete), "left out, with an empty measure."))
    complete &= _counting(table, summaries(table, table.called[image]), warn)
    rows = distinct_rows(table, image, np.flatnonzero(complete).tolist(), values.tolist(), warn)
    return MeasureTable(list(rows), list(found), values[list(rows.values())])


def read_answers(source: Source, warn: Warn = warnings.warn) -> dict[str, str]:
    """Each participant's free text, from the columns `participant` and `answer`.

    An empty answer stays, as "". Of an export, the included answers to the first question are read.
    """
    table = read_table(source, (*headers.PARTICIPANT, *headers.ANSWER), warn)
    answers = table.text(table.require(*headers.ANSWER))
    keep = _counting(table, not_included(table), warn)
    if (question := table.find("question_number")) is not None:
        keep &= table.numbers(question) == 1
    rows = np.flatnonzero(keep).tolist()
    for row in rows:
        if len(answers[row]) > LONGEST_ANSWER:
            raise table.error(row, f"the answer is longer than {LONGEST_ANSWER:,} characters.")
    people = distinct_rows(table, table.require(*headers.PARTICIPANT), rows, answers, warn)
    return {person: answers[row] for person, row in people.items()}


def groups_of(table: Table, image: str, participant: str | None) -> dict[str, str]:
    """Each image's group, if the column `group` of a table of ratings can only be about images."""
    if not (name := roles.named(table, ["group"])) or name == image:
        return {}
    groups = table[name]

    def follows(key: Column) -> bool:
        return len(np.unique(key.codes * len(groups.distinct) + groups.codes)) == len(key.distinct)

    if not follows(table[image]) or (participant and follows(table[participant])):
        return {}
    first = np.unique(table[image].codes, return_index=True)[1]
    pairs = zip(table[image].distinct, map(groups.cell, first), strict=True)
    return {shown_in(picture): group for picture, group in pairs if group}


def _counting(table: Table, unless: dict[str, list[str]], warn: Warn) -> NDArray[np.bool_]:
    keep = np.ones(len(table), dtype=bool)
    for mask, reason in failures(table, Description().filled(unless=unless)):
        warn(table.note(np.flatnonzero(mask), f"left out, as {reason}."))
        keep &= ~mask
    return keep


def distinct_rows(
    table: Table, column: int, rows: list[int], values: Sequence[object], warn: Warn
) -> dict[str, int]:
    """The row of each name. A copy of a row is reported, and a contradiction is refused."""
    names = table.text(column)
    first: dict[str, int] = {}
    copies = []
    for row in rows:
        if not names[row]:
            raise table.error(row, f"the cell under '{table.header[column]}' is empty.")
        earlier = first.setdefault(names[row], row)
        if values[earlier] != values[row]:
            where = table.row_numbers[earlier]
            raise table.error(row, f"'{names[row]}' is also in row {where}, with another value.")
        if earlier != row:
            copies.append(row)
    if copies:
        warn(table.note(copies, "a duplicate of an earlier row, counted once."))
    return first
