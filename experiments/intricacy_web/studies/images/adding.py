"""Adding images to a study."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from django.core.files import File

from intricacy_web.studies import limits
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.batches import (
    NAME_TAKEN,
    Refusal,
    Upload,
    in_batches,
    prepare_all,
)
from intricacy_web.studies.images.storage import delete_unused, files_of, render_stimulus
from intricacy_web.studies.images.unpacking import Entry
from intricacy_web.studies.lifecycle.guards import redesigning
from intricacy_web.studies.lifecycle.locking import check_unlocked
from intricacy_web.studies.models import Stimulus, Study

STUDY_FULL = f"a study holds at most {limits.MAX_STUDY_IMAGES:,} images"


def add_images(
    study: Study, files: Iterable[File[Any]], practice: bool = False
) -> Upload[Stimulus]:
    """Add image files and ZIPs of them. Raises `ConflictError` if the study is locked."""
    whole = Upload[Stimulus]()
    for part in receive_images(study, files, practice):
        whole.added += part.added
        whole.refused += part.refused
    return whole


def receive_images(
    study: Study, files: Iterable[File[Any]], practice: bool
) -> Iterator[Upload[Stimulus]]:
    """As `add_images`, batch by batch."""
    check_unlocked(study, spares_imports=practice)
    yield from in_batches(files, partial(_add_batch, study, practice))


def _add_batch(study: Study, practice: bool, batch: list[Entry]) -> Upload[Stimulus]:
    if study.stimuli.count() >= limits.MAX_STUDY_IMAGES:
        return Upload(refused=[Refusal(entry.name, STUDY_FULL) for entry in batch])
    max_side = study.max_side
    prepared, unreadable = prepare_all(batch, partial(_prepare, max_side))
    part = Upload[Stimulus](refused=unreadable)
    try:
        with redesigning(study, spares_imports=practice):
            if study.max_side != max_side:
                raise ConflictError("the size limit changed during the upload: add it again")
            part.added, clashes = _insert(study, prepared, practice)
            part.refused += clashes
    except ConflictError as error:
        part.refused += [Refusal(stimulus.name, str(error)) for stimulus in prepared]
    finally:
        delete_unused(files_of(stimulus for stimulus in prepared if stimulus.pk is None))
    return part


def _prepare(max_side: int, entry: Entry) -> Stimulus:
    stimulus = render_stimulus(entry.read(), max_side)
    stimulus.name = entry.name
    return stimulus


def _insert(
    study: Study, prepared: list[Stimulus], practice: bool
) -> tuple[list[Stimulus], list[Refusal]]:
    same_pixels = study.stimuli.filter(fingerprint__in=[new.fingerprint for new in prepared])
    twins = {old.fingerprint: old for old in same_pixels}
    same_name = study.stimuli.filter(name__in=[new.name for new in prepared])
    names = set(same_name.values_list("name", flat=True))
    room = limits.MAX_STUDY_IMAGES - study.stimuli.count()
    added: list[Stimulus] = []
    refused = []
    for new in prepared:
        if twin := twins.get(new.fingerprint):
            kind = "the practice image " if twin.is_practice else ""
            refused.append(Refusal(new.name, f"a duplicate of {kind}{twin.name}"))
        elif new.name in names:
            refused.append(Refusal(new.name, NAME_TAKEN))
        elif len(added) >= room:
            refused.append(Refusal(new.name, STUDY_FULL))
        else:
            new.study, new.is_practice = study, practice
            twins[new.fingerprint] = new
            names.add(new.name)
            added.append(new)
    if added:
        Stimulus.objects.bulk_create(added)
        study.mark_data_changed()
    return added, refused
