"""Adding images to a study. A bad file costs only itself."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from django.core.files import File

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.storage import THREADS, delete_unused, files_of, render_stimulus
from intricacy_web.studies.images.unpacking import MAX_NAME_LENGTH, Entry, check_entry, unpack
from intricacy_web.studies.lifecycle.guards import redesigning
from intricacy_web.studies.lifecycle.locking import check_unlocked
from intricacy_web.studies.models import Stimulus, Study

BATCH = 16
STUDY_FULL = f"a study holds at most {limits.MAX_STUDY_IMAGES:,} images"


class Refusal(NamedTuple):
    name: str
    reason: str


@dataclass
class Upload:
    added: list[Stimulus] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    remaining: int = 0


def add_images(study: Study, files: Iterable[File[Any]], practice: bool = False) -> Upload:
    """Add image files and ZIPs of them. Raises `ConflictError` if the study is locked."""
    whole = Upload()
    for part in receive_images(study, files, practice):
        whole.added += part.added
        whole.refused += part.refused
    return whole


def receive_images(study: Study, files: Iterable[File[Any]], practice: bool) -> Iterator[Upload]:
    """As `add_images`, reporting on each batch as soon as it is committed."""
    check_unlocked(study, spares_imports=practice)
    entries, refused = unpack_all(files)
    yield Upload(refused=refused, remaining=len(entries))
    with ThreadPoolExecutor(THREADS) as pool:
        for start in range(0, len(entries), BATCH):
            batch = entries[start : start + BATCH]
            part = _add_batch(study, batch, practice, pool)
            part.remaining = len(entries) - start - len(batch)
            yield part


def unpack_all(files: Iterable[File[Any]]) -> tuple[list[Entry], list[Refusal]]:
    entries: list[Entry] = []
    refused = []
    for file in files:
        try:
            entries += unpack(file)
        except InputError as error:
            refused.append(Refusal(file.name or "", str(error)))
    return entries, refused


def _add_batch(
    study: Study, batch: list[Entry], practice: bool, pool: ThreadPoolExecutor
) -> Upload:
    if study.stimuli.count() >= limits.MAX_STUDY_IMAGES:
        return Upload(refused=[Refusal(entry.name, STUDY_FULL) for entry in batch])
    max_side = study.max_side
    results = list(pool.map(partial(_prepare, max_side=max_side), batch))
    prepared = [result for result in results if isinstance(result, Stimulus)]
    part = Upload(refused=[result for result in results if isinstance(result, Refusal)])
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


def _prepare(entry: Entry, max_side: int) -> Stimulus | Refusal:
    try:
        check_entry(entry)
        stimulus = render_stimulus(entry.read(), max_side)
    except InputError as error:
        return Refusal(entry.name[:MAX_NAME_LENGTH], str(error))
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
            reason = "a different image has this name: rename it, or add both folders together"
            refused.append(Refusal(new.name, reason))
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
