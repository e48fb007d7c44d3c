"""Take from a table the ratings that a description points to."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Codes, Floats
from intricacy.scoring.ratings import Ratings, encode
from intricacy.tables import doubts, vetting, wide
from intricacy.tables.description import Description, UnsettledError, Way, no_effect
from intricacy.tables.families import image_names
from intricacy.tables.names import is_file, match_names, shown_in
from intricacy.tables.table import Column, Table, Warn, listing
from intricacy.tables.values import Values, propose_labels


class Taken(NamedTuple):
    ratings: Ratings
    described: Description  # with what only the values could tell
    table: Table
    rows: Codes  # of each rating
    gaps: int


def long_ratings(table: Table, described: Description, warn: Warn) -> Taken:
    who, what, how = (
        table.place(name or "")
        for name in (described.participant, described.image, described.rating)
    )
    described, grid = _values(table, [how], described, False)
    is_rated = ~np.isnan(grid[:, 0])
    if not is_rated.any():
        raise InputError(f"{table.name} has no ratings.")
    if not is_rated.all():
        warn(table.note(np.flatnonzero(~is_rated), "left out, with no rating."))
    gaps, table, values = int((~is_rated).sum()), table.take(is_rated), grid[is_rated, 0]
    people, participant = table.names(who)
    shown = table.names(what)
    images, image = shown.map(shown_in) if "<" in "".join(shown.distinct) else shown
    rows = np.arange(len(table))
    if described.trial:
        rows = _in_trial_order(table, table.place(described.trial), participant, image, warn)
        participant, image, values = participant[rows], image[rows], values[rows]
    times = None
    if described.time:
        unit = 1000 if described.time.endswith(".rt") else 1
        times = _lenient(table, described.time)[rows] * unit
    ratings = Ratings(people, images, participant, image, values, times)

    later, earlier = ratings.repeats
    for _, codes in table.columns:
        alike = codes[rows[later]] == codes[rows[earlier]]
        later, earlier = later[alike], earlier[alike]
    if len(later):
        # With neither a trial nor a time, nothing tells a copied row from a true repeat.
        is_copy = bool(described.trial or described.time)
        fate = "counted once" if is_copy else "read as a repeat"
        warn(table.note(np.sort(rows[later]), f"a duplicate of an earlier row, {fate}."))
        if is_copy:
            kept = np.delete(np.arange(len(ratings)), later)
            ratings, rows = ratings.select(kept), rows[kept]
    if described.repeats == "separate":
        raise no_effect("repeats", f"{table.name} has a row for each rating, not a header.")
    return Taken(ratings, described, table, rows, gaps)


def _lenient(table: Table, name: str) -> Floats:
    """A time that is no number, such as a list of several, is unknown."""

    def read(cell: str) -> float:
        try:
            return table.number(cell)
        except ValueError:
            return np.nan

    return table.numbers(table.place(name), read)


def _in_trial_order(
    table: Table, trial: int, participant: Codes, image: Codes, warn: Warn
) -> Codes:
    numbers = _lenient(table, table.called[trial])
    order = np.lexsort((numbers, participant))
    before, after = order[:-1], order[1:]
    tied = (participant[before] == participant[after]) & ~(numbers[before] < numbers[after])
    if (tied & (image[before] != image[after])).any():  # the count starts anew in each block, say
        warn(
            f"{table.name}: '{table.header[trial]}' does not number each participant's trials in "
            "one run, so the order of the rows is taken as the order of showing."
        )
        return np.arange(len(table))
    return order


def wide_ratings(
    table: Table, described: Description, tool: str | None, is_survey: bool, warn: Warn
) -> Taken:
    by_image = described.layout == "images-in-rows"
    stated, columns = described, wide.choose_columns(table, described, is_survey)
    key = table.place(described.image or described.participant or "")
    # A column with no header is named by its place among the ratings.
    names = [name or str(c + (c < key)) for c, name in enumerate(table.header)]
    if by_image:
        columns = _without(table, columns, names, described.exclude, warn)
    described, grid = _values(table, columns, described, tool == "Qualtrics")
    if not stated.columns:
        vetted = vetting.vet_columns(table, columns, grid)
        if vetted != columns:
            columns, (described, grid) = vetted, _values(table, vetted, stated, tool == "Qualtrics")
    described = replace(described, columns=[table.called[column] for column in columns])
    vetting.check_rows(table, key, grid)
    is_plain = by_image or not any(table.header[column] for column in columns)
    across = [names[column] for column in columns] if is_plain else image_names(table, columns)
    if described.repeats == "separate" and len(set(across)) == len(across):
        raise no_effect("repeats", f"No two columns of {table.name} have one header.")
    if len(set(across)) < len(across):
        # A form's questions are all different ones, whatever they are called.
        if tool == "Google Forms" and len(set(across)) == 1:
            described = described.filled(repeats="separate")
        across = _told_apart(table, across, described, warn)

    filled = ~np.isnan(grid)
    if not (is_rated := np.count_nonzero(filled, axis=1) > 0).any():
        raise InputError(f"{table.name} has no ratings.")
    if not is_rated.all():
        warn(table.note(np.flatnonzero(~is_rated), "left out, with no rating."))
    table, grid, filled = table.take(is_rated), grid[is_rated], filled[is_rated]
    down = table.names(key)
    rows, places = np.nonzero(filled)
    sides = [Column.of(across).take(places), Column(down.distinct, down.codes[rows])]
    (people, participant), (images, image) = sides if by_image else sides[::-1]
    ratings = Ratings(people, images, participant, image, grid[filled])
    later, earlier = ratings.repeats
    if len(again := np.unique(rows[later][rows[later] != rows[earlier]])):
        warn(table.note(again, "the name is also in an earlier row, so these count as repeats."))
    return Taken(ratings, described, table, rows, int((~filled).sum()))


def _without(
    table: Table, columns: list[int], names: list[str], people: Sequence[str], warn: Warn
) -> list[int]:
    check_known(people, [names[c] for c in columns] + [p for p in people if p in names])
    if people:
        warn(f"Left out, as excluded: {listing(people, 20)}.")
    if not (kept := [column for column in columns if names[column] not in people]):
        raise InputError(f"{table.name} has no ratings by anyone else.")
    return kept


def check_known(people: Sequence[str], known: Sequence[str]) -> None:
    if unknown := sorted(set(people).difference(known)):
        cause = f"No participant is called {listing(unknown)}. There are {listing(known, 12)}."
        raise no_effect("exclude", cause)


def _told_apart(table: Table, names: list[str], described: Description, warn: Warn) -> list[str]:
    name, times = Counter(names).most_common(1)[0]
    what = "participants" if described.layout == "images-in-rows" else "images"
    if not described.repeats:
        raise UnsettledError(
            f"{table.name} has {times:,} columns with the header '{name}'.",
            Way("repeats", f"read them as different {what}, numbered in order", ["separate"]),
            Way("repeats", "read the later ones as retests of the first", ["retest"]),
        )
    if described.repeats == "retest":
        return names
    warn(f"{table.name}: columns with the same header are different {what}, numbered in order.")
    count, seen = Counter(names), Counter[str]()
    numbered = []
    for name in names:
        seen[name] += 1
        suffixed = f"{name} ({seen[name]})" if count[name] > 1 else name
        numbered.append(str(seen[name]) if len(count) == 1 else suffixed)
    return numbered


def _values(
    table: Table, columns: list[int], described: Description, is_qualtrics: bool
) -> tuple[Description, Floats]:
    cells = set().union(*(table.columns[column].distinct for column in columns))
    if is_qualtrics and "-99" in cells - set(described.missing):  # seen, but not answered
        described = replace(described, missing=[*described.missing, "-99"])
    described = described.filled(labels=propose_labels(cells - set(described.missing)))
    values = Values(table, described)
    grid = np.column_stack([values.of(column) for column in columns])
    values.check_used()
    return described, grid


def checked(taken: Taken, warn: Warn) -> Ratings:
    ratings, described, table, rows, _ = taken
    doubts.check_values(table, rows, ratings.value, described)
    if described.repeats != "retest":
        used = {described.participant, described.image, described.rating, described.time}
        doubts.check_repeats(
            table, rows, ratings, described, {*filter(None, used), *described.columns}
        )
        doubts.check_people(table, rows, ratings, described)
    elif len(ratings.repeats[0]) == 0:
        raise no_effect("repeats", f"In {table.name}, nobody rated an image twice.")
    doubts.check_one_question(table, described)
    _warn_of_lookalikes(ratings.participants, "participants", warn)
    _warn_of_lookalikes(ratings.images, "images", warn)
    return _merge_spellings(ratings, warn)


def _warn_of_lookalikes(names: Sequence[str], what: str, warn: Warn) -> None:
    """Only the researcher knows whether p1 and P1 are one person."""
    keys = list(map(str.casefold, map(partial(unicodedata.normalize, "NFC"), names)))
    if len(set(keys)) < len(keys):
        spellings = list(zip(keys, names, strict=True))
        last = dict(spellings)
        pairs = (f"{name} and {last[key]}" for key, name in spellings if last[key] != name)
        warn(f"Read as different {what}, though spelt alike: {listing(pairs)}.")


def _merge_spellings(ratings: Ratings, warn: Warn) -> Ratings:
    """Make "cat" and "cat.png" one image, where the file has both."""
    names = set(ratings.images)
    files = [f for f in ratings.images if f.rpartition(".")[0] in names and is_file(f)]
    full = match_names(dict.fromkeys(file.rpartition(".")[0] for file in files), files).pairs
    if not full:
        return ratings
    warn(f"Read as one image: {listing(f'{name} and {file}' for name, file in full.items())}.")
    images, codes = encode([full.get(name, name) for name in ratings.images])
    columns = ratings.participant, codes[ratings.image], ratings.value, ratings.response_ms
    return Ratings(ratings.participants, images, *columns)
