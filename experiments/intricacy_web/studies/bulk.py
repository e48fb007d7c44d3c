"""Writing many rows. On SQLite, participants' ratings wait while a transaction writes."""

import time
from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection
from django.db.models import Model, QuerySet

VALUES_AT_ONCE = 10_000
TURN_SECONDS = 0.11  # a writer that waits for SQLite tries again at least every 0.1 s


def insert_rows(
    model: type[Model], columns: Sequence[str], rows: Iterable[Sequence[str | float | None]]
) -> None:
    """Ten times as fast as through model instances. Columns that are not named are left NULL."""
    quote = connection.ops.quote_name
    start = f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, columns))}) VALUES "
    one_row = f"({', '.join(['%s'] * len(columns))})"
    remaining = iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, VALUES_AT_ONCE // len(columns))):
            cursor.execute(start + ", ".join([one_row] * len(batch)), list(chain(*batch)))


def delete_in_turns(rows: QuerySet[Any], at_once: int) -> None:
    """Each batch is a transaction of its own, with a turn for other writers in between."""
    while deleted := rows.model.objects.filter(pk__in=rows[:at_once]).delete()[0]:
        if deleted >= at_once:
            give_way()


def give_way() -> None:
    if connection.vendor == "sqlite":
        time.sleep(TURN_SECONDS)
