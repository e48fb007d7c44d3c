"""Requests take turns in lanes, so that one kind of request cannot crowd out another.

A lane has a few database connections, and a request runs while it has one of them.
"""

import re
import threading
import time
from collections import deque
from queue import Empty, SimpleQueue

from django.db import DEFAULT_DB_ALIAS, connections

# A participant's browser gives up after as many seconds, and sends the request again.
PARTICIPANTS_PATIENCE = 15
RESEARCHERS_PATIENCE = 300
# Django would test a connection before every request, which doubles a rating's queries.
TRUSTED_SECONDS = 0.2


class Seat:
    """A database connection that passes from thread to thread."""

    def __init__(self) -> None:
        self.connection = connections.create_connection(DEFAULT_DB_ALIAS)
        self.connection.settings_dict = self.connection.settings_dict | {
            "CONN_HEALTH_CHECKS": False
        }
        self.connection.inc_thread_sharing()
        self._left_at = 0.0

    def sit(self) -> None:
        connection = connections[DEFAULT_DB_ALIAS] = self.connection
        is_stale = time.monotonic() - self._left_at > TRUSTED_SECONDS
        if is_stale and connection.connection and not connection.is_usable():
            connection.close()

    def leave(self) -> None:
        del connections[DEFAULT_DB_ALIAS]
        self._left_at = time.monotonic()


class Lane:
    """First come, first served: in a plain queue, a newcomer overtakes a thread that is waking."""

    def __init__(self, paths: str, width: int, patience: float) -> None:
        self.serves, self.patience = re.compile(paths).match, patience
        self._free = [Seat() for _ in range(width)]
        self._waiting: deque[SimpleQueue[Seat]] = deque()
        self._lock = threading.Lock()

    def take(self, seconds: float | None) -> Seat:
        """Raises `TimeoutError` if none came free in time."""
        with self._lock:
            if self._free:
                return self._free.pop()
            place: SimpleQueue[Seat] = SimpleQueue()
            self._waiting.append(place)
        try:
            return place.get(timeout=seconds)
        except Empty:
            with self._lock:
                if not place.empty():
                    return place.get()
                self._waiting.remove(place)
            raise TimeoutError from None

    def give_back(self, seat: Seat) -> None:
        with self._lock:
            if self._waiting:
                self._waiting.popleft().put(seat)
            else:
                self._free.append(seat)


class Turn:
    """One request's use of a lane, which it interrupts whenever it waits for its client."""

    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._seat: Seat | None = None

    def take(self, seconds: float | None = None) -> None:
        if not self._seat:
            self._seat = self._lane.take(seconds)
            self._seat.sit()

    def pause(self) -> None:
        """A transaction cannot move to another connection, so it keeps the turn."""
        if self._seat and not self._seat.connection.in_atomic_block:
            self.end()

    def end(self) -> None:
        if self._seat:
            self._seat.leave()
            self._lane.give_back(self._seat)
            self._seat = None


def new_lanes() -> dict[str, Lane]:
    """A request belongs to the first that serves its path.

    The widths add up to 17. With four processes, that fits PostgreSQL's default of 100 connections.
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
        # Building one keeps the interpreter busy, and ratings wait for each thread that does.
        "downloads": Lane(r".*/exports/.", 1, RESEARCHERS_PATIENCE),
        "pages": Lane(r"", 4, RESEARCHERS_PATIENCE),
    }
