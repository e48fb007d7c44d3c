"""Whether each part can do its job. It says nothing else, so it is public."""

import logging
import os
import tempfile
from collections.abc import Callable
from pathlib import Path

from django.contrib.auth.decorators import login_not_required
from django.core.files.storage import FileSystemStorage, default_storage
from django.db import connection
from django.http import Http404, HttpRequest, JsonResponse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from intricacy_web.celery import app
from intricacy_web.operations.models import HealthCheck
from intricacy_web.results.heartbeat import worker_is_alive
from intricacy_web.studies.images.reading import storage_works

logger = logging.getLogger(__name__)

TRIAL_BYTES = 64 * 1024
# Emptied at each commit, so that each row needs a new page on the database's disk.
GROW_A_TABLE = """
    CREATE TEMPORARY TABLE IF NOT EXISTS room (filler integer) ON COMMIT DELETE ROWS;
    INSERT INTO room VALUES (0)
"""


def _database_takes_writes() -> bool:
    """A row can be rewritten in place on a full disk, so something must also grow."""
    if not HealthCheck.objects.update(at=timezone.now()):
        HealthCheck.objects.get_or_create(pk=1, defaults={"at": timezone.now()})
    if connection.vendor == "sqlite":
        _write_a_file_in(Path(connection.settings_dict["NAME"]).parent)
    else:
        with connection.cursor() as cursor:
            cursor.execute(GROW_A_TABLE)
    return True


def _storage_works() -> bool:
    if isinstance(default_storage, FileSystemStorage):
        _write_a_file_in(Path(default_storage.location))
    return storage_works()


def _write_a_file_in(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder) as file:
        file.write(os.urandom(TRIAL_BYTES))


def _broker_answers() -> bool:
    with app.connection_for_write() as broker:
        broker.ensure_connection(max_retries=0)
    return True


CHECKS = {
    "database": _database_takes_writes,
    "storage": _storage_works,
    "broker": _broker_answers,
    "worker": worker_is_alive,
}


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest, part: str | None = None) -> JsonResponse:
    if part and part not in CHECKS:
        raise Http404
    states = {name: _state(CHECKS[name]) for name in ([part] if part else CHECKS)}
    return JsonResponse(states, status=503 if "down" in states.values() else 200)


def _state(check: Callable[[], bool]) -> str:
    try:
        return "ok" if check() else "down"
    except Exception as error:
        logger.warning("Health check: %s", error)
        return "down"
