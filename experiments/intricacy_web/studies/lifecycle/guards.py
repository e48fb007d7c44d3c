"""The two guards around every change to a study."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import transaction

from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.checklist import obstacles
from intricacy_web.studies.lifecycle.locking import (
    check_unlocked,
    discard_visits,
    hold,
    hold_visits,
    unrated_visits,
)
from intricacy_web.studies.models import Study
from intricacy_web.studies.recruiting import missing_exits


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """A transaction that is undone if it leaves an open study unfit to be open."""
    with transaction.atomic():
        hold(study)
        is_open = study.state == Study.State.OPEN
        known = _faults(study) if is_open else {}
        yield
        if is_open and (new := [text for key, text in _faults(study).items() if key not in known]):
            raise ConflictError(f"{new[0]} The study is open: pause it first.")


def _faults(study: Study) -> dict[str, str]:
    """Each exit by itself: a study that is open without one may not lose another."""
    faults = {item.key: item.problem for item in obstacles(study)}
    return faults | {lack: lack for lack in missing_exits(study)}


@contextmanager
def redesigning(study: Study, spares_imports: bool = False) -> Iterator[None]:
    """As `changing`, for whatever would alter the meaning of a rating."""
    with changing(study):
        check_unlocked(study, spares_imports)
        discard_unrated_visits(study)
        check_unlocked(study, spares_imports)  # in case a first rating was being written just then
        yield


def discard_unrated_visits(study: Study) -> None:
    """They were planned for the old design, and so must never be resumed."""
    hold_visits(unrated_visits(study))
    discard_visits(unrated_visits(study))
