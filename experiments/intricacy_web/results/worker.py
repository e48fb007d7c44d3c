"""What a worker does when it is woken."""

import logging
import os
import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import InterfaceError, OperationalError, connection
from django.utils.module_loading import import_string

from intricacy.errors import InputError
from intricacy_web.celery import SWEEP_SECONDS, send_sweep
from intricacy_web.participation.start_limit import forget_addresses
from intricacy_web.results import jobs
from intricacy_web.results.heartbeat import keep_calling
from intricacy_web.results.models import Job
from intricacy_web.studies.images.lots import sweep_abandoned

# After this long a worker plans afresh, so that a refit never waits behind a queue of images.
SLICE_SECONDS = 2
NAP_SECONDS = 0.5
DATABASE_PATIENCE_SECONDS = 600
MAX_REASON_LENGTH = 500
DATABASE_OUTAGE = (OperationalError, InterfaceError)

logger = logging.getLogger(__name__)


def sweep() -> None:
    """Do a slice of the owed work, and leave a message if there may be more."""
    forget_addresses()
    sweep_abandoned()
    plan()
    end = time.monotonic() + SLICE_SECONDS
    has_worked = False
    while time.monotonic() < end and (job := jobs.claim(jobs.due())):
        if not has_worked and jobs.due().exists():
            send_sweep()  # an idle worker joins in, and calls the next
        has_worked = True
        renewal = keep_calling(partial(_watch, job, time.monotonic() + settings.JOB_SECONDS))
        try:
            perform(job)
        finally:
            renewal.set()
    if has_worked:
        send_sweep()
    elif jobs.due(within_seconds=SWEEP_SECONDS).filter(lease="").exists():
        # Not a countdown: a solo worker would run that in a second thread.
        time.sleep(NAP_SECONDS)
        send_sweep()


def do_all_work() -> None:
    """Do everything that is owed, in this thread, without waiting for data to settle."""
    ready = Job.objects.filter(has_failed=False, lease="", outages=0)
    plan()
    while ready.exists():
        while job := jobs.claim(ready):
            perform(job)
        plan()


def plan() -> None:
    for work in _kinds().values():
        work.plan()


def perform(job: Job) -> None:
    """Run a claimed job, and record how it went."""
    outcome: Callable[[], None]
    try:
        _kinds()[job.kind].run(job)
    except (jobs.OutageError, *DATABASE_OUTAGE) as error:
        logger.warning("Postponed %s: %s", job, error)
        outcome = partial(jobs.postpone, job, _reason(error))
    except InputError as error:
        # An image has its few tries even so: its file may have been read while being restored.
        outcome = partial(jobs.fail, job, _reason(error), is_final=job.stimulus_id is None)
    except Exception as error:
        logger.exception("Error in %s", job)
        outcome = partial(jobs.fail, job, _reason(error), is_final=False)
    else:
        outcome = partial(jobs.finish, job)
    _when_database_answers(outcome)


def _watch(job: Job, deadline: float) -> None:
    """Renew a running job's lease, or end a job that hangs."""
    if time.monotonic() < deadline:
        jobs.renew(job)
        return
    logger.error("Ending this worker, because %s hangs.", job)
    try:
        reason = f"It was stopped after {settings.JOB_SECONDS:g} seconds (INTRICACY_JOB_SECONDS)."
        jobs.fail(job, reason, is_final=False)
    finally:
        # No thread can be stopped from outside. `serve` and Celery's pool start another process.
        os._exit(1)


def _kinds() -> dict[str, jobs.Work]:
    return {work.kind: work for work in map(import_string, settings.WORK)}


def _reason(error: Exception) -> str:
    text = str(error)
    if isinstance(error, DATABASE_OUTAGE):
        text = "The database did not answer."
    elif not isinstance(error, InputError | jobs.OutageError):
        text = f"{type(error).__name__}: {text}"
    # PostgreSQL stores neither NUL nor lone surrogates.
    return text.replace("\0", "").encode(errors="replace").decode()[:MAX_REASON_LENGTH]


def _when_database_answers(record: Callable[[], None]) -> None:
    """An outcome that is not recorded looks like a crash, and would count against the job."""
    end = time.monotonic() + DATABASE_PATIENCE_SECONDS
    while True:
        try:
            return record()
        except DATABASE_OUTAGE:
            if time.monotonic() > end:
                raise
            connection.close()
            time.sleep(NAP_SECONDS)
