"""Criteria and coded answers as tables: what the web platform writes, the report command reads."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from pathlib import Path

from intricacy.criteria.coding import Coding, code
from intricacy.criteria.rules import NO_CODES, Criterion, check_name, parse_keywords
from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.tables import Table, Warn, headers, read_answers, read_table
from intricacy.tables.table import header_key

CRITERIA_COLUMNS = ("criterion", "keywords", "measures")
ANSWER_COLUMNS = ("participant", "answer", "codes", "suggested", "unchecked")


def criterion_row(criterion: Criterion) -> tuple[str, ...]:
    return criterion.name, ", ".join(criterion.keywords), ", ".join(criterion.measures)


def answer_row(participant: str, answer: str, coding: Coding) -> tuple[str, ...]:
    codes = (_joined(coding.confirmed) or NO_CODES) if coding.is_checked else ""
    return participant, answer, codes, _joined(coding.suggested), _joined(coding.unchecked)


def read_criteria(path: Path, warn: Warn = warnings.warn) -> list[Criterion]:
    table = read_table(path, CRITERIA_COLUMNS, warn)
    names = table.text(table.require("criterion"))
    keywords = table.text(table.require("keywords"))
    column = table.find("measures")
    measures = [""] * len(names) if column is None else table.text(column)
    criteria: dict[str, Criterion] = {}
    for row, name in enumerate(names):
        try:
            check_name(name)
            if name.casefold() in criteria:
                raise InputError(f"'{name}' is listed twice.")
            linked = _measures(measures[row])
            criteria[name.casefold()] = Criterion(name, parse_keywords(keywords[row]), linked)
        except InputError as error:
            raise table.error(row, str(error)) from None
    return list(criteria.values())


def read_codings(path: Path, criteria: Sequence[Criterion], warn: Warn) -> dict[str, Coding]:
    """The coding of each answer that is not empty.

    A column `codes` holds what was confirmed, and `unchecked` any criteria that this leaves open.
    """
    warn = cache(warn)  # The file is read twice, and each thing is said once.
    answers = read_answers(path, warn)
    table = read_table(path, (*headers.PARTICIPANT, *headers.ANSWER), warn)
    decided = _decisions(table, criteria)
    return {
        participant: code(text, criteria, decided.get(participant, {}))
        for participant, text in answers.items()
        if text
    }


def _decisions(table: Table, criteria: Sequence[Criterion]) -> Mapping[str, dict[str, bool]]:
    if (column := table.find("codes")) is None:
        return {}
    names = {criterion.name.casefold(): criterion.name for criterion in criteria}
    people = table.text(table.require(*headers.PARTICIPANT))
    other = table.find("unchecked")
    unchecked = [""] * len(people) if other is None else table.text(other)
    decisions: dict[str, dict[str, bool]] = {}
    for row, cell in enumerate(table.text(column)):
        given = _names(cell)
        if unknown := given - {*names, NO_CODES}:
            known = "; ".join(names.values())
            raise table.error(row, f"'{min(unknown)}' is none of the criteria, which are: {known}.")
        still_open = _names(unchecked[row]) - given
        decided = {name: key in given for key, name in names.items() if key not in still_open}
        if given and decisions.setdefault(people[row], decided) != decided:
            raise table.error(row, f"'{people[row]}' has other codes in an earlier row.")
    return decisions


def _names(cell: str) -> set[str]:
    return {part.strip().casefold() for part in cell.split(";")} - {""}


def _measures(cell: str) -> tuple[str, ...]:
    names = tuple(filter(None, map(header_key, cell.replace(";", ",").split(","))))
    for name in names:
        if name not in MEASURES:
            raise InputError(f"'{name}' is none of the measures {', '.join(MEASURES)}.")
    return names


def _joined(names: Iterable[str]) -> str:
    return "; ".join(sorted(names))
