"""Adding images to a study."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Any

from django.core.files import File
from django.db.models import Q

from intricacy_web.studies import limits
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.batches import (
    NAME_TAKEN,
    Refusal,
    Upload,
    in_batches,
    prepare_all,
)
from intricacy_web.studies.images.lots import Lot, storing
from intricacy_web.studies.images.naming import is_copy_of, practice_name
from intricacy_web.studies.images.rendering import render_stimulus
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
        whole.notes += part.notes
    # A copy may have handed its place to the original in a later batch.
    names = dict(study.stimuli.values_list("pk", "name")) if whole.refused else {}
    for stimulus in whole.added:
        stimulus.name = names.get(stimulus.pk, stimulus.name)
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
    with storing(len(batch)) as lot:
        prepared, unreadable = prepare_all(batch, partial(_prepare, max_side, lot))
        names = [stimulus.name for stimulus in prepared]
        try:
            with redesigning(study, spares_imports=practice):
                if study.max_side != max_side:
                    raise ConflictError("the size limit changed during the upload: add it again")
                lot.claim()
                part = _insert(study, prepared, practice)
        except ConflictError as error:
            part = Upload(refused=[Refusal(name, str(error)) for name in names])
    part.refused[:0] = unreadable
    return part


def _prepare(max_side: int, lot: Lot, entry: Entry) -> Stimulus:
    content = entry.read()
    stimulus = render_stimulus(entry.load(max_side, content), lot, original=content)
    stimulus.name, stimulus.reading = entry.name, entry.reading
    return stimulus


def _insert(study: Study, prepared: list[Stimulus], practice: bool) -> Upload[Stimulus]:
    names = [name for new in prepared for name in (new.name, practice_name(new.name))]
    fingerprints = [new.fingerprint for new in prepared]
    known = list(study.stimuli.filter(Q(name__in=names) | Q(fingerprint__in=fingerprints)))
    room = limits.MAX_STUDY_IMAGES - study.stimuli.count()
    part = Upload[Stimulus]()

    def rename(stimulus: Stimulus, name: str) -> None:
        stimulus.name = name
        if stimulus.pk:
            stimulus.save(update_fields=["name"])
            study.mark_data_changed()

    for new in prepared:
        new.study, new.is_practice = study, practice
        named = {old.name: old for old in known}
        namesake, spare = named.get(new.name), practice_name(new.name)
        if twin := next((old for old in known if old.fingerprint == new.fingerprint), None):
            copy = new.name
            if twin.is_practice == practice and not namesake and is_copy_of(twin.name, new.name):
                copy = twin.name
                rename(twin, new.name)
            kind = "the practice image " if twin.is_practice else ""
            part.refused.append(Refusal(copy, f"a duplicate of {kind}{twin.name}"))
        elif namesake and (namesake.is_practice == practice or spare in named):
            part.refused.append(Refusal(new.name, NAME_TAKEN))
        elif len(part.added) >= room:
            part.refused.append(Refusal(new.name, STUDY_FULL))
        else:
            if namesake:
                part.notes.append((new.name, f"the practice image of this name is called {spare}"))
                rename(new if practice else namesake, spare)
            known.append(new)
            part.added.append(new)
    if part.added:
        Stimulus.objects.bulk_create(part.added)
        study.mark_data_changed()
    return part
