"""The IDs in a list of submissions, as a researcher pastes it."""

import csv
import io
import re

from django.core.exceptions import ValidationError

from intricacy_web.studies.models import Study

MAX_IDS = 20_000
# As Prolific's export, its link, SONA's link and our own exports name the column.
ID_HEADERS = {"participantid", "prolificid", "prolificpid", "surveycode", "outsideid"}


def pasted_ids(text: str, recruiter: str) -> list[str]:
    """Each once, whatever its letter case, from a table with a column of IDs or a plain list."""
    # Another service's IDs may hold spaces.
    separators = r"[\r\n\t,;]" if recruiter == Study.Recruiter.OTHER else r"[\s,;]"
    cells = _id_column(text) if _has_header(text) else re.split(separators, text)
    distinct: dict[str, str] = {}
    for outside_id in filter(None, (cell.strip(' "') for cell in cells)):
        distinct.setdefault(outside_id.casefold(), outside_id)
    if not distinct:
        raise ValidationError("There is no ID in this.")
    if len(distinct) > MAX_IDS:
        raise ValidationError(f"At most {MAX_IDS:,} IDs can be checked at once.")
    return list(distinct.values())


def _has_header(text: str) -> bool:
    return any(map(_names_ids, re.split("[\t;,]", text.partition("\n")[0])))


def _names_ids(header: str) -> bool:
    return re.sub("[^a-z]", "", header.lower()) in ID_HEADERS


def _id_column(text: str) -> list[str]:
    delimiter = max("\t;,", key=text.partition("\n")[0].count)
    try:
        header, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=delimiter)
        column = list(map(_names_ids, header)).index(True)
    except (csv.Error, ValueError):
        raise ValidationError("This table cannot be read. Paste only its column of IDs.") from None
    return [row[column] for row in rows if len(row) > column]
