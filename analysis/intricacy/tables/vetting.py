"""Check a wide table's chosen columns, and its rows, by their values."""

from collections.abc import Iterator

import numpy as np

from intricacy.scoring.groups import Floats
from intricacy.tables import roles
from intricacy.tables.description import UnsettledError, Way
from intricacy.tables.families import families, file_of
from intricacy.tables.numbers import is_number
from intricacy.tables.table import Table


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
    """The votes for each point of a scale look like raters, but rise to one peak in each row."""
    if len(grid) > 7 and 4 < grid.shape[1] < 12 and grid.max() > 10 and (grid == 0).mean() > 0.05:
        steps = np.diff(grid)
        rises_again = (np.logical_or.accumulate(steps < 0, axis=1) & (steps > 1)).any(axis=1)
        if rises_again.mean() < 0.2 and len(set(grid.argmax(axis=1).tolist())) > 2:
            raise UnsettledError(
                f"{table.name} may hold counts of votes for each point of a scale, not ratings.",
                Way("score", "take a column of means as the images' scores"),
                Way("columns", "read the columns as ratings all the same", ["*"]),
            )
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
