"""Read tables with one row per image or per participant: scores, measures and answers."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from intricacy.errors import InputError
from intricacy.tables import headers
from intricacy.tables.read import Source, read_table
from intricacy.tables.table import Table, Warn, header_key, listing


@dataclass(frozen=True, eq=False)
class MeasureTable:
    images: list[str]
    names: list[str]  # the measures that the file has, in the order asked for
    values: NDArray[np.float64]  # images by measures, all finite


@dataclass(frozen=True)
class ScoreTable:
    scores: dict[str, float]  # by image, in the file's order
    groups: dict[str, str]  # of the images that have a filled cell under `group`


def read_score_table(
    source: Source,
    warn: Warn = warnings.warn,
    *,
    image: str | None = None,
    score: str | None = None,
    sheet: str | None = None,
) -> ScoreTable:
    """Each image's score and group. The keywords name what differs from the usual headers."""
    image_names = (image,) if image else headers.IMAGE
    table = read_table(source, (*image_names, score or "score"), warn, sheet)
    column, picture = table.require(score or "score"), table.require(*image_names)
    images, values = _by_image(table, picture, [column], "no score", warn)
    scores = dict(zip(images, values[:, 0].tolist(), strict=True))
    if (group := table.find("group")) is None:
        return ScoreTable(scores, {})
    names, labels = table.text(picture), table.text(group)
    grouped = [row for row, name in enumerate(names) if name in scores and labels[row]]
    rows = _distinct(table, picture, grouped, labels, lambda _: None)
    return ScoreTable(scores, {name: labels[row] for name, row in rows.items()})


def read_scores(source: Source, warn: Warn = warnings.warn) -> dict[str, float]:
    """Each image's score, from the columns `image` and `score`, in the file's order."""
    return read_score_table(source, warn).scores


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
    images, values = _by_image(table, image, list(found.values()), "an empty measure", warn)
    return MeasureTable(images, list(found), values)


def read_answers(source: Source, warn: Warn = warnings.warn) -> dict[str, str]:
    """Each participant's free text, from the columns `participant` and `answer`.

    An empty answer stays, as "". Of an export, the included answers to the first question are read.
    """
    table = read_table(source, (*headers.PARTICIPANT, *headers.ANSWER), warn)
    answers = table.text(table.require(*headers.ANSWER))
    keep = included(table, warn)
    if (question := table.find("question_number")) is not None:
        keep &= table.numbers(question) == 1
    rows = np.flatnonzero(keep).tolist()
    people = _distinct(table, table.require(*headers.PARTICIPANT), rows, answers, warn)
    return {person: answers[row] for person, row in people.items()}


def included(table: Table, warn: Warn) -> NDArray[np.bool_]:
    """The rows that an export marks as counting: all of them, in any other table."""
    column = table.find(*headers.INCLUDED)
    if column is None:
        return np.ones(len(table.row_numbers), dtype=bool)
    cells, codes = table.labels(column)
    meanings = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
    unclear = np.array([cell.lower() not in meanings for cell in cells])[codes]
    if unclear.any():
        raise table.error(unclear.argmax(), "the cell under 'included' is not TRUE or FALSE.")
    keep: NDArray[np.bool_] = np.array([meanings.get(cell.lower(), False) for cell in cells])[codes]
    if not keep.all():
        warn(table.note(np.flatnonzero(~keep), "left out, as 'included' is FALSE."))
    return keep


def summaries(table: Table, column: int, warn: Warn) -> NDArray[np.bool_]:
    """The rows that `column` calls "Total", "Mean" or the like."""
    names, codes = table.labels(column)
    is_summary = [header_key(name) in headers.SUMMARY for name in names]
    found: NDArray[np.bool_] = np.array(is_summary)[codes]
    if found.any():
        warn(table.note(np.flatnonzero(found), "left out, as a summary of the other rows."))
    return found


def _by_image(
    table: Table, image: int, columns: list[int], lack: str, warn: Warn
) -> tuple[list[str], NDArray[np.float64]]:
    values = np.column_stack([table.numbers(column) for column in columns])
    complete = ~np.isnan(values).any(axis=1)
    if not complete.any():
        raise InputError(f"{table.name}: every row has {lack}.")
    if not complete.all():
        warn(table.note(np.flatnonzero(~complete), f"left out, with {lack}."))
    complete &= ~summaries(table, image, warn)
    rows = _distinct(table, image, np.flatnonzero(complete).tolist(), values.tolist(), warn)
    return list(rows), values[list(rows.values())]


def _distinct(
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
