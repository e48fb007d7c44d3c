"""Whether a worker lives. A thread of its own says so, however long the task at hand takes."""

import logging
import threading
from collections.abc import Callable
from datetime import timedelta

from django.conf import settings
from django.db import Error, connection
from django.utils import timezone

from intricacy_web.results.models import Heartbeat

BEATS_PER_LEASE = 4

logger = logging.getLogger(__name__)


def worker_is_alive() -> bool:
    since = timezone.now() - timedelta(seconds=settings.LEASE_SECONDS)
    return Heartbeat.objects.filter(at__gte=since).exists()


def beat() -> None:
    Heartbeat.objects.update_or_create(pk=1, defaults={"at": timezone.now()})


def keep_calling(write: Callable[[], None]) -> threading.Event:
    """Repeat a sign of life in the background, until the returned event is set."""
    stop = threading.Event()

    def repeat() -> None:
        while not stop.wait(settings.LEASE_SECONDS / BEATS_PER_LEASE):
            call_once(write)

    threading.Thread(target=repeat, daemon=True).start()
    return stop


def call_once(write: Callable[[], None]) -> None:
    try:
        write()
    except Error as error:
        logger.warning("Could not reach the database: %s", error)
    finally:
        # A new connection each time outlasts a database restart, and leaves none for a fork.
        connection.close()
