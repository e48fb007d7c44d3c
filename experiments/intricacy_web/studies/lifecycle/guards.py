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


@contextmanager
def changing(study: Study) -> Iterator[None]:
    """A transaction that is undone if it leaves an open study unfit to be open."""
    with transaction.atomic():
        hold(study)
        is_open = study.state == Study.State.OPEN
        known = {item.key for item in obstacles(study)} if is_open else set()
        yield
        if is_open and (new := [item for item in obstacles(study) if item.key not in known]):
            raise ConflictError(f"{new[0].problem} The study is open: pause it first.")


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
