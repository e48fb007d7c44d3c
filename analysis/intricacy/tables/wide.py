"""Choose the columns of a wide table that hold ratings, by their headers and kinds of cell."""

import re
from collections import Counter
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import partial
from itertools import chain

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Floats
from intricacy.tables import headers, roles
from intricacy.tables.derived import FILE, ROW
from intricacy.tables.description import Description, UnsettledError, Way, no_effect
from intricacy.tables.families import LOOP, Family, families, file_of, matches
from intricacy.tables.names import file_in
from intricacy.tables.numbers import is_gap
from intricacy.tables.table import Column, Table, listing, squashed, words
from intricacy.tables.values import is_answer

_NOT_RATINGS = {
    squashed(name)
    for name in (
        *("group", "category", "included", "n", "score", "rank", "row", "#", "order", "no", "nr"),
        *("number", "response_type", "location_accuracy", "external_reference", "year", "list"),
        *("version", "totalscore", "q_total_duration", "q_recaptcha_score", "sc0"),
        *("local_timezone", "experiment_version", "task_version", "participant_starting_group"),
        *("repeat_key", "participant_completion_code", "randomise_questionnaire_elements?"),
        *headers.SURVEY,
        *headers.PARTICIPANT,
        *headers.PERHAPS_PARTICIPANT,
    )
}
# What Qualtrics adds to a question's ID for its timer, and Gorilla for the answer's place.
_BESIDE = ("firstclick", "lastclick", "pagesubmit", "clickcount", "quantised")
_ID = re.compile(r"\S+@\S+\.\w+|A(?=.*\d[A-Z])[A-Z\d]{7,}")  # an email address, or an MTurk worker
_OF_FIGURES = {"low", "high", "lower", "upper", "lo", "hi", "n", "of", "ratings", "raters", "votes"}
_ALSO_NAMES = ("max", "min", "se", "sem", "sd", "ms", "rt", "ci")
# Our other tables are grids of numbers too. Each has one of these columns.
OTHER_TABLES = {"outliers": "scores", "edge_density": "measures", "agreement": "participants"}


def choose_columns(table: Table, described: Description, is_survey: bool) -> list[int]:
    key = table.place(described.participant or described.image or ROW)
    mistaken = Way("ignore", "go on", is_mistaken=True)
    ignored = {key, *(table.place(name, mistaken) for name in described.ignore)}
    others = [
        column
        for column, name in enumerate(table.called)
        if column not in ignored and name not in (FILE, ROW) and any(table.columns[column].distinct)
    ]
    if described.columns:
        return _stated(table, others, described.columns, described)
    for name, kind in OTHER_TABLES.items():
        if table.find(name) in others:
            raise InputError(
                f"{table.name} is a table of {kind}, not of ratings: it has the column '{name}'."
            )
    answered = _answered(table, others, described)
    chosen = _not_ruled_out(table, answered)
    if described.layout == "images-in-rows":
        _refuse_means(table, answered, chosen)
    if len(chosen) < 2:
        raise UnsettledError(
            f"{table.name} is not a table of ratings. It needs the columns participant, image and "
            "rating, or else a column per participant or per image.",
            Way("columns", "name the columns that hold ratings"),
        )
    asked = _one_question(table, chosen, is_survey)
    if not is_survey and not file_of(table, asked[0]):  # else the images stand out from the rest
        _refuse_namesakes(table, sorted(set(answered) - set(chosen)), asked)
    return asked


def _stated(
    table: Table, others: list[int], patterns: Sequence[str], described: Description
) -> list[int]:
    places = {table.called[column]: column for column in others}
    chosen = {places[name] for name in patterns if name in places}
    for pattern in (name for name in patterns if name not in places):
        texts = ((c, text) for c in others for text in (table.header[c], table.titles[c]) if text)
        fitting = sorted({column for column, text in texts if matches(pattern, text)})
        if not fitting:
            raise no_effect("columns", f"No column of {table.name} with answers is '{pattern}'.")
        chosen.update(_not_ruled_out(table, _answered(table, fitting, described)) or fitting)
    return sorted(chosen)


def _answered(table: Table, columns: list[int], described: Description) -> list[int]:
    """Columns of numbers. If the ratings seem to be in words, those that share their words."""
    labels = {text.casefold() for text in described.labels}
    found = [
        column
        for column in columns
        if roles.holds_answers(cells := table.columns[column])
        or (labels and not labels.isdisjoint(map(str.casefold, cells.distinct)))
    ]

    pictured = partial(file_of, table)
    rated = _not_ruled_out(table, found)
    pool = rated if any(map(pictured, rated)) else list(filter(pictured, columns))
    pool = pool or (rated if len(rated) > 1 else columns)
    count = Counter(chain.from_iterable(table.columns[c].distinct[:20] for c in pool))
    shared = {
        cell for cell, n in count.items() if n > 1 and not is_gap(cell) and not is_answer(cell)
    }
    worded = (c for c in columns if not shared.isdisjoint(table.columns[c].distinct))
    return sorted({*found, *worded}) if shared else found


def _not_ruled_out(table: Table, columns: list[int]) -> list[int]:
    """By their headers. A word that most columns share, as in rater_id_1, rules out none."""
    marks = {column: _marks(table.header[column], table.titles[column]) for column in columns}
    count = Counter(word for found in marks.values() for word in found)
    usual = {word for word in roles.TRAITS if count[word] > max(2, len(columns) * 0.6)}
    is_bare = not any(table.header[column] for column in columns)
    kept = [c for c in columns if is_bare or (table.header[c] and not marks[c] - usual)]
    figures = [column for column in columns if marks[column] & (roles.STATISTICS | roles.TIMES)]
    if not kept or not figures or any(table.header[c].lower() not in _ALSO_NAMES for c in figures):
        return kept
    # With no mean beside it, and whole numbers on the others' scale, Max or SE is a person.
    others = np.array([_whole_numbers(table.columns[column]) for column in kept])
    ends = np.fmin.reduce(others), np.fmax.reduce(others)
    people = [
        column
        for column in figures
        if _is_within(table.columns[column], 0, np.fmax.reduce(ends[1]) * 1.5)
        if not any(np.array_equal(_whole_numbers(table.columns[column]), end) for end in ends)
    ]
    return sorted(kept + people)


def _whole_numbers(column: Column) -> Floats:
    return np.array([float(c) if c.isdecimal() else np.nan for c in column.distinct])[column.codes]


def _is_within(column: Column, low: float, high: float) -> bool:
    return all(is_gap(c) or (c.isdecimal() and low <= float(c) <= high) for c in column.distinct)


def _refuse_namesakes(table: Table, left: list[int], chosen: list[int]) -> None:
    """A header such as date_palm is not enough to leave out a column that looks like the others."""
    said = {column: set(words(table.header[column])) for column in left}
    if any(roles.MEANS & found for found in said.values()):
        return
    figures = roles.STATISTICS | roles.TIMES
    count = Counter(chain.from_iterable(said.values()))
    rare = {word for word in figures if count[word] < 3}  # others have a column for each image
    for column, found in said.items():
        is_mixed = found & rare and found - figures - roles.TRAITS - roles.QUESTIONS - _OF_FIGURES
        if not is_mixed or len(table.columns[column].distinct) < 3:
            continue
        cells = set().union(*(table.columns[c].distinct for c in chosen))
        points = list(map(float, filter(str.isdecimal, cells)))
        if points and _is_within(table.columns[column], min(points), max(points)):
            name = table.called[column]
            raise UnsettledError(
                f"{table.name}: the column '{name}' is named like a time or a statistic, but its "
                "values are like the ratings.",
                Way("ignore", "leave it out", [name]),
                Way("columns", "read it too, beside '*'", [name]),
            )


def _marks(header: str, title: str) -> set[str]:
    key = squashed(header)
    if key in _NOT_RATINGS or key.endswith(_BESIDE) or header.endswith("_TEXT") or "_DO_" in header:
        return {key}
    if file := file_in(header) or file_in(title):  # the file's own name may hold any word
        rest = words(header.partition(file)[2])
        return (roles.TIMES | roles.STATISTICS).intersection(rest if len(rest) < 3 else ())
    if _ID.fullmatch(header):
        return set()
    said = words(header)
    if len(said) > 4 or "?" in header:  # a question, whose words say little
        return {"age", "gender", "old", "consent"}.intersection(said[-4:])
    marks = (roles.STATISTICS | roles.TIMES | roles.TRAITS).intersection(said)
    return marks | ({"timing"} if title.startswith("Timing") else set())


def _refuse_means(table: Table, answered: list[int], chosen: list[int]) -> None:
    spread = roles.STATISTICS - roles.MEANS
    spreads = [c for c in answered if spread.intersection(words(table.header[c]))]
    rest = [table.header[column] for column in chosen]
    asked = roles.QUESTIONS.intersection(words(" ".join(rest)))
    has_digits = any(character.isdigit() for name in rest for character in name)
    is_averaged = all(
        any(mark in cell.rstrip("0")[:-1] for cell in table.columns[c].distinct for mark in ".,")
        for c in chosen
    )
    # Each mean has its SD beside it, or the columns are named after different questions.
    is_told = is_averaged and (len(spreads) >= len(chosen) or len(asked) > 1)
    is_told = is_told or len(asked) > max(1, len(rest) / 2)
    if answered and (len(chosen) < 2 or (is_told and not has_digits)):
        names = [table.called[column] for column in answered]
        raise UnsettledError(
            f"{table.name} is a table of means, not of each participant's ratings: it has the "
            f"columns {listing(names, 8)}.",
            Way("score", "take one as the images' scores", roles.likely_scores(names)),
            Way("columns", "name columns that do hold one participant's ratings each"),
        )


def _one_question(table: Table, columns: list[int], is_survey: bool) -> list[int]:
    found = families(table, columns)
    files = {column: file for column in columns if (file := file_of(table, column))}
    if pictured := [family for family in found if family.has_files]:
        in_each = [file for family in pictured for file in set(family.members.values())]
        if len(set(in_each)) < len(in_each):
            members = _choose(table, pictured).members
            # An image whose question is worded a little differently belongs to no family.
            return sorted([*members, *(c for c in files if files[c] not in set(in_each))])
    if len(files) > 2 or len(files) * 2 > len(columns):
        return list(files)
    if is_survey and found:
        looped = [f for f in found if all(LOOP.fullmatch(table.header[c]) for c in f.members)]
        family = _choose(table, looped or [f for f in found if len(f.members) > 2] or found)
        alone = len(columns) - sum(len(other.members) for other in found)
        if looped or "complex" in family.pattern.lower() or len(family.members) >= alone:
            _refuse_rewording(table, family, [c for c in columns if c not in family.members])
            return list(family.members)
    if is_survey and any(table.titles[c] or "?" in table.header[c] for c in columns):
        names = [table.called[column] for column in columns]
        raise UnsettledError(
            f"{table.name} does not tell which questions are about images: {listing(names, 8)}.",
            Way("columns", "name them, with * for any text"),
        )
    asked = [family for family in found if family.is_question]
    if len(asked) > 1 and sum(len(family.members) for family in asked) * 2 > len(columns):
        return list(_choose(table, asked).members)
    return columns


def _refuse_rewording(table: Table, family: Family, others: list[int]) -> None:
    """A typo in one question must not cost its image."""
    for column in others[: roles.SAMPLE]:
        text = table.titles[column] or table.header[column]
        if SequenceMatcher(None, text[:300].lower(), family.pattern[:300].lower()).ratio() > 0.9:
            name = table.called[column]
            raise UnsettledError(
                f"{table.name}: the question of '{name}' is almost that of the ratings, "
                f"'{family.pattern}'.",
                Way("ignore", "leave it out", [name]),
                Way("columns", f"read it too, beside '{family.pattern}'", [name]),
            )


def _choose(table: Table, found: list[Family]) -> Family:
    patterns = roles.about_complexity(family.pattern for family in found)
    if len(patterns) == 1:
        return next(family for family in found if family.pattern == patterns[0])
    counted = (f"'{family.pattern}' ({len(family.members):,} columns)" for family in found)
    raise UnsettledError(
        f"{table.name} has answers to several questions: {listing(counted)}.",
        Way("columns", "choose one, or several that ask the same", patterns),
    )
