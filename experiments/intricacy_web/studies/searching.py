"""What a search box does. SQLite's own matching ignores case in ASCII only."""

import unicodedata
from typing import TypeVar

from django.db.models import Model, QuerySet

Row = TypeVar("Row", bound=Model)


def containing(rows: QuerySet[Row], text: str, *fields: str) -> QuerySet[Row]:
    """Those with `text` in one of the fields, whatever its letter case and accents."""
    wanted = _folded(text)
    found = [
        pk
        for pk, *values in rows.values_list("pk", *fields)
        if any(wanted in _folded(value) for value in values)
    ]
    return rows.filter(pk__in=found)


def _folded(text: str) -> str:
    if text.isascii():
        return text.lower()
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))
