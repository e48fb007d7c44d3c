"""Deleting a study, which never costs a real rating."""

from contextlib import suppress
from functools import partial

from django.db import transaction

from intricacy_web.studies.bulk import delete_in_turns
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.storage import delete_unused, files_of
from intricacy_web.studies.lifecycle.locking import (
    IMPORTED,
    all_trials,
    discard_visits,
    has_ratings,
    hold,
    hold_visits,
    lock_reason,
    unrated_visits,
)
from intricacy_web.studies.models import Study

TRIALS_AT_ONCE = 25_000
ROWS_AT_ONCE = 1_000  # of visits or images, each of which takes rows of other tables along


def deletion_obstacle(study: Study) -> str:
    if study.is_simulated:
        return ""
    if lock_reason(study) == IMPORTED:
        return "A real study that has imported data cannot be deleted. Remove the import first."
    if has_ratings(study):
        return "A real study that has ratings cannot be deleted."
    if study.state == Study.State.OPEN:
        return "An open study cannot be deleted. Close it first."
    return ""


def delete_study(study: Study) -> None:
    with suppress(Study.DoesNotExist):  # a second click, after the first has finished
        _delete(study, files=_empty(study) if study.is_simulated else [])


def _delete(study: Study, files: list[str]) -> None:
    """Files go only after the study's lock was had, since a duplicate under way shares them."""
    with transaction.atomic():
        hold(study)
        hold_visits(unrated_visits(study))
        if obstacle := deletion_obstacle(study):
            raise ConflictError(obstacle)
        files += files_of(study.stimuli.all()) + [plate.image.name for plate in study.plates.all()]
        discard_visits(study.visits.all())
        study.delete()
        transaction.on_commit(partial(delete_unused, files))


def _empty(study: Study) -> list[str]:
    """In short transactions, so that other studies' ratings hardly wait. Returns its images' files.

    All its visits first become previews. So if the server stops halfway, what is left is a closed
    study without data, and never one with a part of them.
    """
    with transaction.atomic():
        hold(study)
        study.state = Study.State.CLOSED
        study.save(update_fields=["state"])
        study.visits.update(kind="preview")
        study.imports.all().delete()
        study.mark_data_changed()
    delete_in_turns(all_trials().filter(visit__study=study), TRIALS_AT_ONCE)
    # Someone may just have started a preview, which protects what it shows.
    delete_in_turns(study.visits.filter(trials=None), ROWS_AT_ONCE)
    files = files_of(study.stimuli.all())
    delete_in_turns(study.stimuli.filter(trials=None), ROWS_AT_ONCE)
    return files
