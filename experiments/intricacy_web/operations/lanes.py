"""Requests take turns in lanes, so that one kind of request cannot crowd out another.

A lane has a few database connections, and a request runs while it has one of them.
"""

import re
import threading
from collections import deque
from queue import Empty, SimpleQueue

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.backends.base.base import BaseDatabaseWrapper as Connection

# A participant's browser gives up after 15 s, and sends the request again.
PARTICIPANTS_PATIENCE = 10
RESEARCHERS_PATIENCE = 300


class Lane:
    """First come, first served: in a plain queue, a newcomer overtakes a thread that is waking."""

    def __init__(self, paths: str, width: int, patience: float) -> None:
        self.serves, self.patience = re.compile(paths).match, patience
        self._free = [connections.create_connection(DEFAULT_DB_ALIAS) for _ in range(width)]
        for connection in self._free:
            connection.inc_thread_sharing()
        self._waiting: deque[SimpleQueue[Connection]] = deque()
        self._lock = threading.Lock()

    def take(self, seconds: float | None) -> Connection:
        """Raises `TimeoutError` if none came free in time."""
        with self._lock:
            if self._free:
                return self._free.pop()
            place: SimpleQueue[Connection] = SimpleQueue()
            self._waiting.append(place)
        try:
            return place.get(timeout=seconds)
        except Empty:
            with self._lock:
                if not place.empty():
                    return place.get()
                self._waiting.remove(place)
            raise TimeoutError from None

    def give_back(self, connection: Connection) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().put(connection)
            else:
                self._free.append(connection)


class Turn:
    """One request's use of a lane, which it interrupts whenever it waits for its client."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._connection: Connection | None = None

    def take(self, seconds: float | None = None) -> None:
        if not self._connection:
            self._connection = connections[DEFAULT_DB_ALIAS] = self._lane.take(seconds)

    def pause(self) -> None:
        """A transaction cannot move to another connection, so it keeps the turn."""
        if self._connection and not self._connection.in_atomic_block:
            self.end()

    def end(self) -> None:
        if self._connection:
            del connections[DEFAULT_DB_ALIAS]
            self._lane.give_back(self._connection)
            self._connection = None


def new_lanes() -> dict[str, Lane]:
    """A request belongs to the first that serves its path.

    The widths add up to 18. With four processes, that fits PostgreSQL's default of 100 connections.
    """
    return {
        "ratings": Lane(r"/s/.*/rating$", 4, PARTICIPANTS_PATIENCE),
        # These read the storage, which may hang.
        "pictures": Lane(
            r"/s/.*/(image|failure|plates/\d+)$|.*/(thumbnail|file)/$|/admin/.*/(images|plates)/\d+/$",
            4,
            PARTICIPANTS_PATIENCE,
        ),
        "visits": Lane(r"/s/|/static/|/health/(database|worker)/", 3, PARTICIPANTS_PATIENCE),
        "probes": Lane(r"/health/", 1, PARTICIPANTS_PATIENCE),
        "downloads": Lane(r".*/exports/.", 2, RESEARCHERS_PATIENCE),
        "pages": Lane(r"", 4, RESEARCHERS_PATIENCE),
    }
