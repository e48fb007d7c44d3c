"""Which rows count: a description's conditions, and those that any table suggests."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Mask
from intricacy.tables import headers
from intricacy.tables.description import Description, no_effect
from intricacy.tables.table import Column, Table, header_key, listing, squashed, words
from intricacy.tables.values import same_value

TRUE, FALSE = ("true", "yes", "1"), ("false", "no", "0")
_PRACTICE = re.compile(r"(?i)(practi[cs]e|warm.?up)(?![a-z])[^.]*|.*[ _-]practi[cs]e")
_KINDS = {"type", "task", "phase", "block", "display", "part", "condition", "stage", "procedure"}
_SUMMARIES = {word.rpartition("_")[2] for word in headers.SUMMARY}


def having(column: Column, values: Sequence[str]) -> Mask:
    exact = set(values)
    loose = exact.difference(column.distinct)
    return column.test(lambda cell: cell in exact or any(same_value(cell, v) for v in loose))


def failures(table: Table, description: Description) -> Iterator[tuple[Mask, str]]:
    """The rows that each condition leaves out, and why."""
    for name, values in description.unless.items():
        yield having(table[name], values), f"'{name}' is {_either(values)}"
    for name, values in description.where.items():
        yield ~having(table[name], values), f"'{name}' is not {_either(values)}"


def meeting(table: Table, description: Description) -> Table:
    return without(table, list(failures(table, description)))


def without(table: Table, dropped: Sequence[tuple[Mask, str]]) -> Table:
    keep = np.ones(len(table), dtype=bool)
    for rows, _ in dropped:
        keep &= ~rows
    if not keep.any():
        reasons = ", or ".join(reason for _, reason in dropped)
        raise InputError(f"No row of {table.name} is left: in each, {reasons}.")
    return table.take(keep)


def check_conditions(table: Table, stated: Description) -> None:
    for part, conditions in ("where", stated.where), ("unless", stated.unless):
        for name, values in conditions.items():
            for value in values:
                if not having(table[name], [value]).any():
                    cells = listing((f"'{cell}'" for cell in table[name].distinct), 10)
                    raise no_effect(part, f"No row has '{value}' under '{name}', only {cells}.")
            if having(table[name], values).all():
                raise no_effect(part, f"In every row, '{name}' is {_either(values)}.")


def _either(values: Sequence[str]) -> str:
    named = [f"'{value[:40]}'" if value else "empty" for value in values]
    return " or ".join(named[:3]) + (f" or {len(named) - 3:,} more" if len(named) > 3 else "")


def not_included(table: Table) -> dict[str, list[str]]:
    """The rows that an export marks as not counting."""
    if (column := table.find(*headers.INCLUDED)) is None:
        return {}
    cells = table.columns[column]
    if (unclear := cells.test(lambda cell: cell.lower() not in TRUE + FALSE)).any():
        raise table.error(unclear.argmax(), "the cell under 'included' is not TRUE or FALSE.")
    return {table.called[column]: [cell for cell in cells.distinct if cell.lower() in FALSE]}


def practice(table: Table) -> dict[str, list[str]]:
    """The rows that a column calls practice, or an attention check."""
    marks = {}
    for name, (cells, _) in zip(table.called, table.columns, strict=True):
        if len(cells) > 50:
            continue
        if squashed(name) in ("practice", "ispractice"):
            marks[name] = [cell for cell in cells if cell.lower() in TRUE]
        elif _KINDS.intersection(words(name)):
            checks = ["attention"] * (header_key(name) in headers.TRIAL_TYPE)
            marks[name] = [c for c in cells if _PRACTICE.fullmatch(c) or c.lower() in checks]
    return {name: found for name, found in marks.items() if len(found) < len(table[name].distinct)}


def summaries(table: Table, *keys: str) -> dict[str, list[str]]:
    """The rows that a column of names calls "Total", "Mean" or the like."""
    marks = {}
    for name in dict.fromkeys((*keys, table.called[0])):
        column = table[name]
        if not any(map("\n".join(column.distinct).casefold().__contains__, _SUMMARIES)):
            continue
        others = [table[key].test(bool) for key in keys if key != name]
        marks[name] = [
            cell
            for cell in column.distinct
            if (word := header_key(cell.rstrip(":"))) in headers.SUMMARY
            # SD could be someone's initials, if the row is complete.
            if (name in keys and word in headers.TOTAL)
            or not any(filled[having(column, [cell])].any() for filled in others)
        ]
    return marks
