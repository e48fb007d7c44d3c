"""Columns that a file only implies. A description names them like any other."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import orjson

from intricacy.tables.grid import check_size
from intricacy.tables.joining import stacked
from intricacy.tables.json_records import json_text
from intricacy.tables.names import is_file, shown_in
from intricacy.tables.table import Column, Table

FILE = "(file)"  # the file's name, where each participant has a file
ROW = "(row)"  # the row's place, where nothing names it
RUN = "(run)"  # counts up whenever jsPsych's count of trials starts anew
LAST_IMAGE = "(last image)"  # of this trial, or else of the last trial that had one


def with_files(table: Table) -> Table:
    return table.plus({FILE: Column([origin.file for origin in table.origins], table.origin)})


def with_rows(table: Table, in_each_file: bool) -> Table:
    places = np.arange(len(table))
    if in_each_file:
        places -= np.searchsorted(table.origin, table.origin)
    return table.plus({ROW: Column([str(n + 1) for n in range(places.max() + 1)], places)})


def with_runs(table: Table, counter: Column) -> Table:
    counts = np.array([int(c) if c.isdecimal() else -1 for c in counter.distinct])[counter.codes]
    counted = np.flatnonzero(counts >= 0)
    starts = np.diff(table.origin, prepend=0) != 0
    starts[counted[1:]] |= np.diff(counts[counted]) < 0
    runs = np.cumsum(starts)
    return table.plus({RUN: Column([str(n + 1) for n in range(runs[-1] + 1)], runs)})


def with_last_image(table: Table, stimulus: Column) -> Table:
    """For an answer on a screen of its own. Call it after `with_runs`."""
    images = stimulus.map(lambda cell: shown_in(cell) if is_file(shown_in(cell)) else "")
    stops = images.test(bool) | (np.diff(table[RUN].codes, prepend=-1) != 0)
    last = np.maximum.accumulate(np.where(stops, np.arange(len(table)), 0))
    return table.plus({LAST_IMAGE: images.take(last)})


def with_json(table: Table, *names: str) -> Table:
    """{"Q0": 3} under `response` gives the column `response.Q0`."""
    for name in names:
        if (column := table.find(name)) is None:
            continue
        cells, codes = table.columns[column]
        entries = {cell: dict(_flattened(table.called[column], _parsed(cell))) for cell in cells}
        keys = dict.fromkeys(key for entry in entries.values() for key in entry)
        check_size(table.name, len(table), len(table.columns) + len(keys))
        unpacked = {key: Column.of([entries[cell].get(key, "") for cell in cells]) for key in keys}
        table = table.plus({key: Column(c.distinct, c.codes[codes]) for key, c in unpacked.items()})
    return table


def _parsed(cell: str) -> dict[str, object]:
    try:
        value = orjson.loads(cell) if cell.startswith(("{", "[{")) else {}
    except orjson.JSONDecodeError:
        return {}
    return value[0] if isinstance(value, list) else value


def _flattened(prefix: str, entries: dict[str, object]) -> Iterator[tuple[str, str]]:
    for key, value in entries.items():
        if isinstance(value, dict) and prefix.count(".") < 5:
            yield from _flattened(f"{prefix}.{key}", value)
        else:
            yield f"{prefix}.{key}", json_text(value).strip()


def with_choices(table: Table) -> Table:
    """Radio buttons as `Answer.rating.1` to `.7`, each true or false, give `Answer.rating`."""
    buttons: defaultdict[str, dict[str, Column]] = defaultdict(dict)
    for name, column in zip(table.called, table.columns, strict=True):
        if name.count(".") > 1 and set(map(str.lower, column.distinct)) <= {"true", "false", ""}:
            question, _, choice = name.rpartition(".")
            buttons[question][choice] = column
    chosen = {}
    for question, choices in buttons.items():
        ticks = np.array([c.test(lambda cell: cell.lower() == "true") for c in choices.values()])
        if len(choices) > 1 and ticks.sum(axis=0).max() == 1:
            codes = np.where(ticks.any(axis=0), ticks.argmax(axis=0) + 1, 0)
            chosen[question] = Column(["", *choices], codes).take(np.arange(len(table)))
    return table.plus(chosen)


def one_image_a_row(table: Table) -> Table:
    """`Input.image1`, `Answer.rating1`, `Input.image2`... become `Input.image#` and so on."""
    sets: defaultdict[str, dict[int, int]] = defaultdict(dict)
    for column, name in enumerate(table.called):
        if found := re.fullmatch(r"((?:Input|Answer)\.\D*)(\d{1,6})(\D*)", name):
            sets[f"{found[1]}#{found[3]}"][int(found[2])] = column
    shown = (s for s in sets.values() if any(map(is_file, table.columns[min(s.values())].distinct)))
    numbers = sorted(next(shown, {}))
    sets_alike = {name: s for name, s in sets.items() if sorted(s) == numbers}
    if len(numbers) < 2 or len(sets_alike) < 2:
        return table
    folded = {column for members in sets_alike.values() for column in members.values()}
    kept = [column for column in range(len(table.columns)) if column not in folded]
    check_size(table.name, len(table) * len(numbers), len(kept) + len(sets_alike))
    rows = np.repeat(np.arange(len(table)), len(numbers))
    order = np.arange(len(rows)).reshape(len(numbers), -1).T.ravel()
    return replace(
        table,
        header=[table.header[column] for column in kept],
        titles=[""] * len(kept),
        columns=[table.columns[column].take(rows) for column in kept],
        row_numbers=table.row_numbers[rows],
        origin=table.origin[rows],
    ).plus(
        {
            name: stacked([table.columns[members[number]] for number in numbers]).take(order)
            for name, members in sets_alike.items()
        }
    )
