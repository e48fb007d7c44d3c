"""Who is using the database. A restore needs it alone, from beginning to end.

A server or worker keeps a connection open for as long as it lives, however idle it is. SQLite
grants its exclusive lock only to the sole connection. PostgreSQL lists its connections, and an
advisory lock keeps new ones out.
"""

import atexit
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from django.db import DEFAULT_DB_ALIAS, Error, OperationalError, connection, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Connection

from intricacy.errors import InputError

LOCK = int.from_bytes(b"intricac", "big")
RECONNECT_SECONDS = 0.25
# Long enough for the connections of a process that has just been stopped to go.
WAIT_SECONDS = 2
OTHER_CLIENTS = """
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND pid <> pg_backend_pid() AND usesysid IS NOT NULL
"""
IN_USE = (
    "The database is in use. Stop the server, the workers and any other program that has it open, "
    "and try again. Nothing was changed."
)
RESTORING = "A backup is being restored into this database. Try again when that has ended."


class RestoreUnderWayError(OperationalError):
    pass


def keep_out_during_a_restore(connection: Connection, **_: Any) -> None:
    """For each new connection. SQLite's own lock sees to this."""
    if connection.vendor != "postgresql":
        return
    if not _value(connection, f"SELECT pg_try_advisory_lock_shared({LOCK})"):
        connection.close()
        raise RestoreUnderWayError(RESTORING)


def check_no_restore() -> None:
    presence = _new_presence()
    try:
        _enter(presence)
    finally:
        presence.close()


def occupy() -> None:
    """Keep restores away until this process ends. Raises `InputError` if one is under way."""
    presence = _new_presence()
    _enter(presence)
    _stay(presence)


def occupy_in_the_background() -> None:
    _stay(_new_presence())


@contextmanager
def alone() -> Iterator[None]:
    """Keep the database for this thread's connection. Raises `InputError` if it is in use."""
    deadline = time.monotonic() + WAIT_SECONDS
    while not _take_over():
        connection.close()  # which lets go of any part of the lock
        if time.monotonic() > deadline:
            raise InputError(IN_USE)
        time.sleep(RECONNECT_SECONDS)
    try:
        yield
    finally:
        connection.close()


def _take_over() -> bool:
    if connection.vendor == "postgresql":
        has_lock = _value(connection, f"SELECT pg_try_advisory_lock({LOCK})")
        return bool(has_lock) and not _value(connection, OTHER_CLIENTS)
    try:
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA busy_timeout = 0")
            cursor.execute("PRAGMA locking_mode = EXCLUSIVE")
            cursor.execute("BEGIN EXCLUSIVE")
            cursor.execute("COMMIT")
    except OperationalError as error:
        if _is_locked_out(error):
            return False
        raise
    return True


def _new_presence() -> Connection:
    presence = connections.create_connection(DEFAULT_DB_ALIAS)
    presence.inc_thread_sharing()
    if presence.vendor == "sqlite":
        options = presence.settings_dict["OPTIONS"] | {"timeout": WAIT_SECONDS}
        presence.settings_dict = presence.settings_dict | {"OPTIONS": options}
    return presence


def _enter(presence: Connection) -> None:
    """A database that is down is left for its first real use to report."""
    try:
        _touch(presence)
    except Error as error:
        presence.close()
        if _is_locked_out(error):
            raise InputError(RESTORING) from None


def _stay(presence: Connection) -> None:
    leave = threading.Event()

    def keep_open() -> None:
        """A restart of PostgreSQL ends the connection."""
        while not leave.is_set():
            with suppress(InputError):
                _enter(presence)
            leave.wait(RECONNECT_SECONDS)
        presence.close()

    keeper = threading.Thread(target=keep_open, daemon=True)
    keeper.start()
    # The last connection to close folds SQLite's log into the database's file.
    atexit.register(keeper.join, WAIT_SECONDS)
    atexit.register(leave.set)


def _touch(presence: Connection) -> None:
    # SQLite takes its shared lock at the first read of the file, and keeps it in WAL mode.
    _value(presence, "PRAGMA schema_version" if presence.vendor == "sqlite" else "SELECT 1")


def _is_locked_out(error: Error) -> bool:
    code = getattr(error.__cause__, "sqlite_errorcode", None)
    return isinstance(error, RestoreUnderWayError) or code == sqlite3.SQLITE_BUSY


def _value(database: Any, query: str) -> Any:
    with database.cursor() as cursor:
        cursor.execute(query)
        return cursor.fetchone()[0]
