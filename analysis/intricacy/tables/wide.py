"""Choose the columns of a wide table that hold ratings, and stop at one that may not."""

from collections import Counter
from collections.abc import Iterator, Sequence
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
from intricacy.tables.numbers import is_gap, is_number
from intricacy.tables.table import Table, listing, squashed, words
from intricacy.tables.values import is_answer

_NOT_RATINGS = {
    squashed(name)
    for name in (
        *("group", "category", "included", "n", "score", "rank", "row", "#", "order", "no", "nr"),
        *("number", "response_type", "location_accuracy", "external_reference", "year", "list"),
        *("version", "totalscore", "q_total_duration", "q_recaptcha_score", "sc0"),
        *headers.SURVEY,
        *headers.PARTICIPANT,
        *headers.PERHAPS_PARTICIPANT,
    )
}
# What Qualtrics adds to a question's ID for its timer, its text box and its order of display.
_BESIDE = ("firstclick", "lastclick", "pagesubmit", "clickcount")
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
    return _one_question(table, chosen, is_survey)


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
    if len(figures) == 1 and table.header[figures[0]].lower() in _ALSO_NAMES:
        # With no mean beside it, and whole numbers on the others' scale, Max or SE is a person.
        own, others = (_whole_numbers(table, some) for some in (figures, kept))
        is_whole = all(c.isdecimal() or is_gap(c) for c in table.columns[figures[0]].distinct)
        if is_whole and own and others and max(own) <= max(others) * 1.5:
            return sorted(kept + figures)
    return kept


def _whole_numbers(table: Table, columns: list[int]) -> list[float]:
    cells = set().union(*(table.columns[column].distinct for column in columns))
    return [float(cell) for cell in cells if cell.isdecimal()]


def _marks(header: str, title: str) -> set[str]:
    key = squashed(header)
    if key in _NOT_RATINGS or key.endswith(_BESIDE) or header.endswith("_TEXT") or "_DO_" in header:
        return {key}
    if file := file_in(header) or file_in(title):  # the file's own name may hold any word
        rest = words(header.partition(file)[2])
        return (roles.TIMES | roles.STATISTICS).intersection(rest if len(rest) < 3 else ())
    said = words(header)
    if len(said) > 4 or "?" in header:  # a question, whose words say little
        return {"age", "gender", "old", "consent"}.intersection(said[-4:])
    marks = (roles.STATISTICS | roles.TIMES | roles.TRAITS).intersection(said)
    return marks | ({"timing"} if title.startswith("Timing") else set())


def _refuse_means(table: Table, answered: list[int], chosen: list[int]) -> None:
    statistics = [c for c in answered if roles.STATISTICS.intersection(words(table.header[c]))]
    rest = [table.header[column] for column in chosen]
    is_asked = [not roles.QUESTIONS.isdisjoint(words(name)) for name in rest]
    has_digits = any(character.isdigit() for name in rest for character in name)
    is_averaged = all(
        any(mark in cell.rstrip("0")[:-1] for cell in table.columns[c].distinct for mark in ".,")
        for c in chosen
    )
    is_alone = len(chosen) < 2 and bool(answered)
    if (
        is_alone
        or (statistics and is_averaged and not has_digits)
        or (sum(is_asked) > max(1, len(rest) / 2) and not has_digits)
    ):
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
        if (
            SequenceMatcher(None, text[:300].casefold(), family.pattern[:300].casefold()).ratio()
            > 0.9
        ):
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


def vet_columns(table: Table, columns: list[int], grid: Floats) -> list[int]:
    """The columns without those that prove to be something else. A doubtful one stops the reading.

    A column proves it by summing up the others, or by being odd in both its name and its values.
    """
    _refuse_counts(table, grid)
    members = {column for family in families(table, columns) for column in family.members}
    members.update(column for column in columns if file_of(table, column))
    is_patterned = len(members) > max(2, len(columns) * 0.7)
    summing = set(_summing(grid))
    places = [place for place in range(len(columns)) if place not in summing]
    reasons = dict(_odd(grid[:, places], [columns[place] in members for place in places]))
    kept = []
    for number, column in enumerate(columns[place] for place in places):
        is_stranger = is_patterned and column not in members
        if is_stranger and number in reasons:
            continue
        if reason := reasons.get(number, is_stranger and "it is not named like the others"):
            name = table.called[column]
            raise UnsettledError(
                f"{table.name}: the column '{name}' may not hold ratings, as {reason}.",
                Way("ignore", "leave it out", [name]),
                Way("columns", "read it too", ["*"]),
            )
        kept.append(column)
    return kept


def _refuse_counts(table: Table, grid: Floats) -> None:
    """The votes for each point of a scale look like raters, but do not go with the mean."""
    mean = roles.named(table, ("mos", "mean", "mean_rating", "average"))
    if not mean or not all(map(is_number, table[mean].distinct)) or len(grid) < 5:
        return
    both = np.array([table.numbers(table.place(mean)), np.nansum(grid, axis=1)])
    both[1] /= np.maximum(np.count_nonzero(~np.isnan(grid), axis=1), 1)
    spread = np.cov(both)
    if spread[0, 0] and spread[0, 1] <= 0.5 * np.sqrt(spread[0, 0] * spread[1, 1]):
        raise UnsettledError(
            f"{table.name} may be a table of means and counts: '{mean}' is not the mean of the "
            "other columns.",
            Way("score", "take it as the images' scores", [mean]),
            Way("columns", "read the other columns as ratings all the same", ["*"]),
        )


def check_rows(table: Table, key: int, grid: Floats) -> None:
    """Stop at a row that sums up those above it, under a name that does not say so."""
    for row in _summing(grid.T):
        name = table.columns[key].cell(row)
        way = Way("where", "leave it out", [f"{table.called[key]}!={name}"])
        raise table.error(row, f"'{name}' has the mean, sum or spread of the rows above.", way)


def _summing(grid: Floats) -> Iterator[int]:
    """Those of the last columns that are the mean, sum, SD or variance of the columns before."""
    sample = np.ma.masked_invalid(grid[:30])
    for end in range(max(3, grid.shape[1] - 6), grid.shape[1] if len(sample) > 3 else 0):
        raters, later = sample[:, :end], sample[:, end:].T
        variance, count = raters.var(axis=1), raters.count(axis=1)
        if not variance.any():
            continue
        spreads = [variance, variance * count / np.maximum(count - 1, 1)]
        figures = [raters.mean(axis=1), raters.sum(axis=1), *spreads, *map(np.sqrt, spreads)]
        errors = np.abs(later[:, None] - np.ma.array(figures))
        is_figure = (errors.max(axis=2).filled(np.inf) < 0.051) & (errors.count(axis=2) > 3)
        # Whole numbers on a short scale can equal a mean by chance. A sum lies above them all.
        has_fractions = (later.filled(0) % 1 > 0).any(axis=1)
        is_sum = is_figure[:, 1] & (later.max(axis=1).filled(0) > raters.max()) & (count.min() > 1)
        is_figure = is_sum | (is_figure.any(axis=1) & has_fractions & (count.max() > 2))
        if is_figure[0] and later[0].std() > 0.15 and (variance > 0.05).any():
            yield from (end + np.flatnonzero(is_figure)).tolist()
            return


def _odd(grid: Floats, is_member: list[bool]) -> Iterator[tuple[int, str]]:
    """The columns whose values are unlike the others', and how."""
    count = np.count_nonzero(~np.isnan(grid), axis=0)
    if np.count_nonzero(count) < 3:
        return
    lows, highs = np.fmin.reduce(grid), np.fmax.reduce(grid)
    low = np.nanquantile(lows, 0.3, method="higher")
    high = np.nanquantile(highs, 0.7, method="lower")
    span, middles = high - low, np.nansum(grid, axis=0) / np.maximum(count, 1)
    far = max(10 if high <= 10 else 100, high + span)  # past the end of the likely scale
    fractional = np.count_nonzero(np.abs(grid * 2 - np.rint(grid * 2)) > 0, axis=0) > count / 3
    for column in np.flatnonzero(count > 1).tolist():
        values = f"its values run from {lows[column]:g} to {highs[column]:g}"
        others = f"{values}, and most others' from {low:g} to {high:g}"
        is_far = lows[column] > high and highs[column] > far
        is_coded = count[column] > 9 and span > 20 and 0 <= lows[column] < highs[column] <= 3
        if is_far and lows[column] < highs[column]:  # one value throughout is a code for a gap
            yield column, others
        elif is_member[column]:
            continue
        elif fractional[column] and fractional.mean() < 0.35:
            yield column, "it has fractions, and the others have whole numbers"
        elif fractional[column] and count[column] > 5 and highs[column] < np.nanmax(lows):
            yield column, f"{values}, wholly below another column's"
        elif count[column] > 11 and (np.diff(grid[:, column]) == 1).all():
            yield column, "it counts the rows"
        elif is_far or is_coded or middles[column] > far:
            yield column, others
