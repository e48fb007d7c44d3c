"""The list of tables, and the codebook that says what their columns mean."""

from collections.abc import Iterable, Sequence
from typing import Any

from intricacy_web.exports.collected import ANSWERS, PARTICIPANTS, RATINGS
from intricacy_web.exports.columns import Options
from intricacy_web.exports.computed import FITS, IMAGES
from intricacy_web.results import read
from intricacy_web.studies.models import Study

TABLES = {table.name: table for table in (RATINGS, PARTICIPANTS, ANSWERS, IMAGES, FITS)}
HEADER = ("table", "column", "type", "description")
SIMULATED = "This study is simulated. Its ratings say nothing about how people see these images."
BEHIND = (
    "The scores and fits are behind the ratings: the workers had not caught up at export. Someone "
    "who had just finished is 'included' even if their ratings cannot be scored."
)
CONVENTIONS = (
    "An empty cell means that there is no value. Times are ISO 8601, in UTC.",
    "CSV files are UTF-8. So that no spreadsheet runs text as a formula, an apostrophe is put "
    "before =, +, - or @ (and any quotes or apostrophes before it) where the text starts with it, "
    "or where it follows a semicolon, a tab or a line break. Text that starts with a tab or a "
    "carriage return gets one too. Intricacy's readers remove them. Numbers, and workbooks, have "
    "none.",
)


def contents(
    study: Study, name: str, options: Options
) -> tuple[Sequence[str], Iterable[Sequence[Any]]]:
    """The header and rows of one of `TABLES`, or of the codebook."""
    if name == "codebook":
        return HEADER, _codebook_rows(study, options)
    return TABLES[name].header(options), TABLES[name].rows(study, options)


def _codebook_rows(study: Study, options: Options) -> list[tuple[str, str, str, str]]:
    notes = [f"Study: {study.name}", *CONVENTIONS]
    if study.is_simulated:
        notes.insert(0, SIMULATED)
    if is_behind(study):
        notes.append(BEHIND)
    rows = [("", "", "note", note) for note in notes]
    for name, table in TABLES.items():
        rows.append((name, "", "table", table.description))
        rows += [(name, c.name, c.type, c.description) for c in table.columns(options)]
    return rows


def is_behind(study: Study) -> bool:
    """A study that never had any data is owed no results."""
    return study.data_version > 0 and not read.is_current(study)
