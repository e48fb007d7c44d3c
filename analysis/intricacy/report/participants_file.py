"""A table with a row per participant: our own export, or any with an age or a gender."""

import math
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from intricacy.errors import InputError
from intricacy.report.people import Demographics, Flow
from intricacy.report.rated import Rated
from intricacy.scoring.standardise import CONSTANT, TOO_FEW
from intricacy.tables import Table, Warn, headers, listing, read_table
from intricacy.tables.table import header_key

# Each status, and the count of a Flow that it belongs to.
STATUSES = {
    "finished": "",
    "under_way": "unfinished",
    "unfinished": "unfinished",
    "screened_out": "screened_out",
    "failed_attention": "failed_attention",
    "withdrawn": "withdrawn",
    "excluded": "excluded",
}
MAX_AGE = 120
MISSING = ("na", "n/a", "nan", "#n/a")  # as R, pandas and spreadsheets write an empty cell


def read_participants(
    path: Path, rated: Rated, set_aside: Mapping[str, str], warn: Warn
) -> tuple[Flow | None, Demographics, dict[str, str]]:
    """`set_aside` says why some people's ratings were not read.

    It comes back without those whom the flow counts, and with those whom the table leaves out.
    """
    table = read_table(path, (*headers.PARTICIPANT, "age", "gender", "status"), warn)
    rows: dict[str, int] = {}
    for row, name in enumerate(table.text(table.require(*headers.PARTICIPANT))):
        if not name:
            raise table.error(row, "the participant has no name.")
        if rows.setdefault(name, row) != row:
            raise table.error(row, f"'{name}' is also in row {table.row_numbers[rows[name]]}.")
    if all(table.find(name) is None for name in ("age", "gender", "status")):
        raise InputError(f"{table.name} has none of the columns age, gender and status.")

    retained = [person.participant for person in rated.retained]
    if absent := [name for name in retained if name not in rows]:
        warn(f"Participants with ratings, but not in {table.name}: {listing(absent)}.")
    ages, genders = _ages(table), _words(table, "gender")
    people = Demographics.of((ages[rows[n]], genders[rows[n]]) for n in retained if n in rows)
    if table.find("status") is None:
        return None, people, dict(set_aside)
    flow, finished = _flow(table, rows)
    read, reasons = {*retained, *rated.scores.left_out}, _words(table, "left_out")
    unread = {
        name: why
        for name in sorted(finished - read)
        if (why := _unscorable(reasons[rows[name]]) or set_aside.get(name))
    }
    # Counts that contradict the ratings would go straight into a paper.
    if differing := sorted(finished ^ {*read, *unread}):
        raise InputError(
            f"{table.name} and the ratings disagree on who finished and was not excluded: "
            f"{listing(differing)}. Take both files from the same day."
        )
    return flow, people, unread


def _unscorable(cell: str) -> str:
    """What an export's `left_out` says, in words that can follow "who"."""
    return cell if cell in ("", CONSTANT, TOO_FEW) else "could not be scored"


def is_true(cell: str) -> bool:
    return cell.casefold() in ("true", "yes", "1")


def _flow(table: Table, rows: dict[str, int]) -> tuple[Flow, set[str]]:
    statuses, sources, excluded = (_words(table, name) for name in ("status", "source", "excluded"))
    counts = Counter({"started": 0})
    finished = set()
    for name, row in rows.items():
        if (status := header_key(statuses[row])) not in STATUSES:
            raise table.error(row, f"the status '{status}' is none of {', '.join(STATUSES)}.")
        if sources[row] == "preview":
            continue
        counts["imported" if sources[row] == "imported" else "started"] += 1
        if loss := STATUSES[status] or ("excluded" if is_true(excluded[row]) else ""):
            counts[loss] += 1
        else:
            finished.add(name)
    return Flow(**counts), finished


def _ages(table: Table) -> list[float | None]:
    if (column := table.find("age")) is None:
        return [None] * len(table.row_numbers)
    ages: list[float] = table.numbers(column).tolist()
    for row, age in enumerate(ages):
        if age <= 0 or age > MAX_AGE:
            raise table.error(row, f"{age:g} is no age. Leave the cell empty if it is unknown.")
    return [None if math.isnan(age) else age for age in ages]


def _words(table: Table, name: str) -> list[str]:
    if (column := table.find(name)) is None:
        return [""] * len(table.row_numbers)
    words = (cell.lower() for cell in table.text(column))
    return ["" if word in MISSING else word for word in words]
