"""Which column names the people, which the images, and which holds the answers."""

import re
from collections.abc import Iterable, Sequence
from itertools import filterfalse

from intricacy.tables import headers
from intricacy.tables.derived import FILE, LAST_IMAGE, RUN
from intricacy.tables.description import UnsettledError, Way
from intricacy.tables.names import file_in, is_file, shown_in
from intricacy.tables.numbers import is_gap
from intricacy.tables.table import Column, Table, listing, words
from intricacy.tables.values import is_answer

SAMPLE = 200  # distinct cells that are enough to tell what a column holds
# Words that mark a column as something other than ratings.
MEANS = {"mean", "means", "average", "avg", "median", "mos", "dmos", "overall", "zscore"}
STATISTICS = MEANS | {
    *("total", "sum", "sd", "std", "stdev", "stddev", "deviation", "sem", "se", "stderr", "var"),
    *("variance", "ci", "confidence", "iqr", "count", "min", "max", "sos"),
}
TIMES = {"rt", "time", "timestamp", "timing", "duration", "date", "seconds", "ms", "latency"}
TRAITS = {
    *("id", "age", "gender", "sex", "education", "handedness", "ethnicity", "nationality"),
    *("income", "consent", "attention", "progress", "finished", "trial", "session", "condition"),
    *("width", "height", "index", "unnamed", "latitude", "longitude", "practice", "bitrate"),
}
# What else people are asked about an image.
QUESTIONS = {
    *("complexity", "complex", "liking", "like", "beauty", "beautiful", "valence", "arousal"),
    *("familiarity", "interest", "pleasantness", "attractiveness", "preference", "quality"),
    *("aesthetics", "appeal", "order", "rating", "response", "agreement", "imageability"),
    *("concreteness", "typicality", "dominance"),
}
_PERSON = re.compile(
    r"(?i)(p|pp|ppt|participant|sub|subj|subject|rater|obs|observer|user|viewer|judge|worker"
    r"|annotator|person)[ _.#-]?\d+"
)
_IMAGE = re.compile(r"(?i)(img|im|image|pic|picture|photo|stim|stimulus|item|scene|q)[ _.#-]?\d+")


def named(table: Table, names: Sequence[str]) -> str | None:
    """The first of these columns that is there, and not empty."""
    found = (column for name in names if (column := table.find(name)) is not None)
    return next((table.called[c] for c in found if any(table.columns[c].distinct)), None)


def person_column(table: Table) -> str | None:
    """For a tool's file, in which a column may have been left empty."""
    for name in (*headers.PARTICIPANT, *headers.PERHAPS_PARTICIPANT):
        if (found := named(table, [name])) and all(table[found].distinct):
            return found
    has_runs = RUN in table.called and len(table[RUN].distinct) > len(table[FILE].distinct)
    return RUN if has_runs else FILE


def file_columns(table: Table) -> list[str]:
    """Those that hold the names of several files."""
    return [
        name
        for name, column in zip(table.called, table.columns, strict=True)
        if name not in (FILE, LAST_IMAGE)
        if file_in(" ".join(cells := column.distinct[:SAMPLE]))
        if sum(is_file(shown_in(cell)) for cell in cells) > 1
    ]


def image_column(table: Table) -> str | None:
    """By its cells, or else by its header."""
    files = file_columns(table)
    usual = [named(table, [name]) for name in (*headers.IMAGE, *headers.PERHAPS_IMAGE)]
    for name in filter(None, usual):
        cells = table[name].distinct
        is_text = any(cell.startswith("<") or len(cell.split()) > 4 for cell in cells[:SAMPLE])
        if name in files or (not files and len(cells) > 1 and not is_text):
            return name
    if len({len(table[name].distinct) for name in files}) > 1 or not all(
        _go_together(table[files[0]], table[name]) for name in files[1:]
    ):
        raise UnsettledError(
            f"{table.name} has images under several columns: {listing(files)}.",
            Way("image", "choose the one that was rated", files),
        )
    return files[0] if files else None


def _go_together(one: Column, other: Column) -> bool:
    """As a file's name and its path do."""
    return len(set(zip(one.codes.tolist(), other.codes.tolist(), strict=True))) == len(one.distinct)


def holds_answers(column: Column) -> bool:
    """A typo among the numbers does not hide them, so that it is refused and not passed over."""
    cells = column.distinct[:SAMPLE]
    if not any(map(is_answer, cells)):
        return False
    texts = [cell for cell in filterfalse(is_answer, cells) if not is_gap(cell)]
    return len(texts) < 3 or column.test(is_answer).sum() > column.test(texts.__contains__).sum()


def about_complexity(names: Iterable[str]) -> list[str]:
    """The one name that speaks of complexity, or else all of them."""
    names = list(names)
    complex_ones = [name for name in names if "complex" in name.casefold()]
    return complex_ones if len(complex_ones) == 1 else names


def likely_scores(names: Sequence[str]) -> Sequence[str]:
    """Without spreads, counts and IDs, unless nothing else is left."""
    unlikely = (STATISTICS - MEANS) | TIMES | TRAITS | {"n"}
    return [name for name in names if unlikely.isdisjoint(words(name))] or names


def answer_columns(table: Table) -> list[str]:
    """Those that hold numbers, and whose header does not rule them out."""
    return [
        name
        for name, column in zip(table.called, table.columns, strict=True)
        if not (STATISTICS | TIMES | TRAITS).intersection(words(name)) and holds_answers(column)
    ]


def sound_like(names: Sequence[str]) -> int:
    """1 for the names of people, -1 for those of images, and 0 if they do not tell."""
    people = sum(bool(_PERSON.fullmatch(name)) for name in names[:SAMPLE])
    images = sum(is_file(name) or bool(_IMAGE.fullmatch(name)) for name in names[:SAMPLE])
    return (people > max(1, images)) - (images > max(1, people))
