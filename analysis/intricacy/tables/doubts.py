"""Ratings that cannot be taken as they stand: codes among the values, and repeats that are none."""

import re

import numpy as np

from intricacy.scoring.groups import Codes, Floats
from intricacy.scoring.ratings import Ratings
from intricacy.tables import roles
from intricacy.tables.derived import FILE, ROW, RUN
from intricacy.tables.description import Description, UnsettledError, Way
from intricacy.tables.numbers import is_number
from intricacy.tables.proposing import WHO, looks_long
from intricacy.tables.table import Table, listing, squashed, words

_CODE = re.compile(r"-?(9{2,}|8{2,}|7{2,}|9+[78])|-9")
_RETEST = {"repeat", "repeated", "repetition", "rep", "retest", "showing", "presentation"}
_QUESTION = {"question", "scale", "dimension", "attribute", "measure", "ratingtype", "ratingscale"}
MOST_QUESTIONS = 12


def check_values(table: Table, rows: Codes, values: Floats, described: Description) -> None:
    """Refuse what lies outside the stated scale or, with none stated, far outside the rest."""
    if described.scale:
        low, high = described.scale
        odd = np.unique(values[(values < low) | (values > high)])
        rest, way = f"the scale of {low:g} to {high:g}", Way("scale", "go on", is_mistaken=True)
    elif len(odd := _lone(values, described)):
        others = values[~np.isin(values, odd)]
        rest = f"the others, which run from {others.min():g} to {others.max():g}"
        way = Way("scale", "keep it, with the true ends of the scale")
    if len(odd):
        found = values == odd[0]
        times = f", {found.sum():,} times in all," if found.sum() > 1 else ""
        raise table.error(
            rows[found.argmax()],
            f"the value {odd[0]:g}{times} lies outside {rest}.",
            Way("missing", 'read it as a code for "not rated"', [f"{odd[0]:g}"]),
            way,
        )


def _lone(values: Floats, described: Description) -> Floats:
    """The few distinct values at one end that do not belong with the rest."""
    levels, counts = np.unique(values, return_counts=True)
    is_scores = described.layout == "scores"  # which need not have a scale with ends
    for size in range(1, min(4, len(levels) - 1)):
        for odd, rest, rest_counts in (
            (levels[:size], levels[size:], counts[size:]),
            (levels[-size:], levels[:-size], counts[:-size]),
        ):
            gap, span = max(rest[0] - odd[-1], odd[0] - rest[-1]), rest[-1] - rest[0]
            has_enough = len(rest) > 2 and rest_counts.sum() >= 8
            # A few ratings say little about the ends of a scale of up to 10, or up to 100.
            top = 100 if rest[-1] > 10 and rest_counts.sum() < 100 else 10
            is_code = all(_CODE.fullmatch(f"{value:g}") for value in odd)
            top = 10 if is_code and has_enough and gap > 3 * span else top
            is_plausible = min(0, -rest[-1]) <= odd[0] and odd[-1] <= top
            if gap >= span and not is_plausible and (is_code or (has_enough and not is_scores)):
                return odd
            if is_scores or (odd % 1).any():
                continue
            is_below_zero = odd[-1] < 0 <= rest[0] and rest[-1] > (2 if size == 1 else 10)
            if is_below_zero and (size == 1 or rest[-1] > -5 * odd[0] or is_code):
                return odd
            is_past_end = rest[-1] == 100 or (rest[-1] in (5, 6, 7) and list(odd) == [9])
            if is_past_end and gap > 0 and odd[0] > rest[-1] and rest_counts[-1] >= 5:
                return odd
    # A matrix that was made of zeros, and then filled in.
    is_wide = described.layout in ("images-in-rows", "participants-in-rows")
    if is_wide and len(levels) > 3 and levels[0] == 0 and len(values) >= 50:
        return levels[: int(counts[0] > max(len(values) * 0.4, 4 * counts[1:].max()))]
    return levels[:0]


def check_repeats(
    table: Table, rows: Codes, ratings: Ratings, described: Description, used: set[str]
) -> None:
    """Refuse to take a second question, or a second person, for a retest of the first."""
    later, earlier = ratings.repeats
    others = [name for name in table.called if name not in {*used, ROW}]
    if len(later) == 0:
        return
    # Each rating that belongs to a set of showings, and the number of its set.
    is_marked = np.zeros(len(table), dtype=bool)
    for name in others:
        if 1 < len(table[name].distinct) <= MOST_QUESTIONS:
            is_marked |= table[name].test(lambda cell: cell.lower() in _RETEST)
    involved = np.union1d(later, earlier)
    involved = involved[~is_marked[rows[involved]]]
    sets = ratings.participant[involved] * len(ratings.images) + ratings.image[involved]
    for name in others:
        if _RETEST.intersection(words(name)) and name not in (FILE, RUN):
            sets = np.unique(sets, return_inverse=True)[1] * len(table[name].distinct)
            sets += table[name].codes[rows[involved]]
    _, sets, sizes = np.unique(sets, return_inverse=True, return_counts=True)
    if not (repeated := np.count_nonzero(sizes > 1)):
        return
    for name in sorted(others, key=lambda name: all(map(is_number, table[name].distinct[:20]))):
        column = table[name].take(rows)
        is_source = name in (FILE, RUN)
        most = 2 * sizes.max() if all(map(is_number, column.distinct[:20])) else MOST_QUESTIONS
        is_category = len(column.distinct) <= min(max(most, sizes.max()), len(rows) / 3)
        if not is_source and (not is_category or roles.TIMES.intersection(words(name))):
            continue
        kinds = np.unique(sets * len(column.distinct) + column.codes[involved])
        is_split = np.bincount(kinds // len(column.distinct)) > 1
        # Any column that varies by chance, such as the side of the screen, splits some sets.
        if is_split.sum() >= (1 if is_source or squashed(name) in _QUESTION else repeated * 0.9):
            first = involved[is_split[sets].argmax()]
            ways = [Way("where", "read one kind", [f"{name}={cell}" for cell in column.distinct])]
            if is_source and described.layout == "long":
                ways = [Way("participant", "take each as another participant", [name])]
            raise UnsettledError(
                f"{table.name}: '{ratings.participants[ratings.participant[first]]}' rated "
                f"'{ratings.images[ratings.image[first]]}' more than once, and the column "
                f"'{name}' tells such ratings apart ({listing(column.distinct)}).",
                *ways,
                Way("repeats", "read the later ones as retests of the first", ["retest"]),
            )


def check_people(table: Table, rows: Codes, ratings: Ratings, described: Description) -> None:
    """Where most ratings would be retests, the column of names is more likely the wrong one."""
    later, earlier = ratings.repeats
    share = np.count_nonzero(rows[later] != rows[earlier]) / len(ratings)
    if described.layout != "long" and share >= 0.5:
        raise looks_long(table, described.image or described.participant or "")
    if described.participant in (FILE, RUN) and share > 0.6:
        raise UnsettledError(
            f"{table.name} has no column that identifies people, and has many ratings of each "
            "image in one file.",
            WHO,
            Way("repeats", "read them as one person's retests", ["retest"]),
        )


def check_one_question(table: Table, described: Description) -> None:
    """Where each person answers one of several questions, nothing is repeated."""
    for name, (cells, codes) in zip(table.called, table.columns, strict=True):
        if squashed(name) not in _QUESTION or name in (*described.where, described.image):
            continue
        if 1 < len(cells) <= MOST_QUESTIONS and not all(map(is_number, cells)) and described.image:
            images = table[described.image]
            if len(np.unique(images.codes * len(cells) + codes)) > 1.5 * len(images.distinct):
                raise UnsettledError(
                    f"{table.name} has answers to several questions under '{name}': "
                    f"{listing(cells)}.",
                    Way("where", "choose one", [f"{name}={cell}" for cell in cells]),
                )
