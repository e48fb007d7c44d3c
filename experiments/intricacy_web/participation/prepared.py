"""A statement that PostgreSQL plans once for each connection, and not at each use."""

import zlib
from collections.abc import Sequence
from typing import Any
from weakref import WeakSet

from django.db import DatabaseError, connection

# The statement is unknown, or known already: a pooler has changed the session behind a connection.
OTHER_SESSION = ("26000", "42P05")


class Prepared:
    def __init__(self, sql: str) -> None:
        places = range(1, sql.count("%s") + 1)
        name = f"intricacy_{zlib.crc32(sql.encode())}"
        self._sql = sql
        self._prepare = f"PREPARE {name} AS " + sql % tuple(f"${place}" for place in places)
        self._execute = f"EXECUTE {name}({', '.join('%s' for _ in places)})"
        self._known_to: WeakSet[Any] = WeakSet()

    def rows_changed(self, values: Sequence[Any]) -> int:
        with connection.cursor() as cursor:
            # In a transaction, the first try's error would end it.
            if connection.vendor == "postgresql" and not connection.in_atomic_block:
                try:
                    if connection.connection not in self._known_to:
                        self._known_to.add(connection.connection)
                        cursor.execute(self._prepare)
                    cursor.execute(self._execute, values)
                    return int(cursor.rowcount)
                except DatabaseError as error:
                    if getattr(error.__cause__, "pgcode", None) not in OTHER_SESSION:
                        raise
            cursor.execute(self._sql, values)
            return int(cursor.rowcount)
