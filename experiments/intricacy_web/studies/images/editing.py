"""Changing the images that a study already has."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from unicodedata import normalize

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.db.models.functions import Greatest

from intricacy.errors import InputError
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.lots import Lot, storing
from intricacy_web.studies.images.naming import check_name
from intricacy_web.studies.images.rendering import ChoiceNeededError, load, render_stimulus
from intricacy_web.studies.images.storage import THREADS, delete_unused, files_of
from intricacy_web.studies.lifecycle.checklist import MIN_IMAGES, count_images
from intricacy_web.studies.lifecycle.guards import redesigning
from intricacy_web.studies.lifecycle.locking import all_trials, check_unlocked, discard_visits, hold
from intricacy_web.studies.limits import MAX_RESIZED_IMAGES
from intricacy_web.studies.models import Stimulus, Study


def remove_images(study: Study, stimuli: QuerySet[Stimulus]) -> int:
    with redesigning(study, spares_imports=not stimuli.filter(is_practice=False).exists()):
        return _delete(study, stimuli)


def move_images(study: Study, stimuli: QuerySet[Stimulus], practice: bool) -> int:
    """Make practice images of them, or images to rate."""
    with redesigning(study):
        study.mark_data_changed()
        return stimuli.update(is_practice=practice)


@transaction.atomic
def rename_image(study: Study, stimulus: Stimulus, name: str) -> None:
    """Names lock with the design, since imports, fits and what was exported refer to them."""
    if (name := normalize("NFC", name)) == stimulus.name:
        return
    hold(study)
    check_unlocked(study, spares_imports=stimulus.is_practice)
    try:
        check_name(name)
    except InputError as error:
        raise InputError(f"The image cannot be renamed: {error}.") from error
    if study.stimuli.filter(name=name).exists():
        raise ConflictError(f"Another image is called {name}.")
    study.stimuli.filter(pk=stimulus.pk).update(name=name)
    stimulus.name = name
    study.mark_data_changed()


def can_set_aside(study: Study, counts: dict[str, int]) -> bool:
    """Whether the study could still open with the images that would be left to rate."""
    needed = max(MIN_IMAGES, study.images_per_participant or 0, study.repeat_trials)
    return counts["rated"] + counts["practice"] - study.practice_trials >= needed


def set_practice_aside(study: Study) -> int:
    """Fill the practice set with images drawn at random from those to rate."""
    with redesigning(study):
        counts = count_images(study)
        missing = max(0, study.practice_trials - counts["practice"])
        if missing and not can_set_aside(study, counts):
            raise ConflictError(
                f"Setting {missing} of your {counts['rated']} images aside would leave too few to "
                "rate. Add practice images, or have fewer practice trials."
            )
        drawn = study.stimuli.filter(is_practice=False).order_by("?")[:missing]
        return move_images(study, study.stimuli.filter(pk__in=[one.pk for one in drawn]), True)


@contextmanager
def resizing(study: Study, max_side: int) -> Iterator[None]:
    """A redesign in which the size limit and the stored pixels change together, or not at all."""
    check_unlocked(study)
    old_limit = study.max_side
    old = list(_affected(study, max_side)[: MAX_RESIZED_IMAGES + 1])
    if len(old) > MAX_RESIZED_IMAGES:
        raise ConflictError(
            f"At most {MAX_RESIZED_IMAGES:,} images can be resized at once. Remove the images, "
            "change the size limit, and upload them again."
        )
    with storing(len(old)) as lot:
        with ThreadPoolExecutor(THREADS) as pool:
            results = list(pool.map(partial(_resized, max_side=max_side, lot=lot), old))
        new = [result for result in results if isinstance(result, Stimulus)]
        if problems := [result for result in results if isinstance(result, str)]:
            raise ConflictError(f"The images cannot be resized. {problems[0]}.")
        with redesigning(study):
            now = list(_affected(study, max_side))
            if study.max_side != old_limit or _identities(now) != _identities(old):
                raise ConflictError("The images changed while they were resized. Try again.")
            lot.claim()
            # New rows, so that nothing computed or cached from the old pixels can outlive them.
            _delete(study, _affected(study, max_side))
            _insert(new)
            study.max_side = max_side
            study.save(update_fields=["max_side"])
            yield


def _affected(study: Study, max_side: int) -> QuerySet[Stimulus]:
    """Those above a lower limit, or those that the old limit may have reduced."""
    smallest = min(max_side + 1, study.max_side)
    sized = study.stimuli.alias(side=Greatest("width", "height"))
    return sized.filter(side__gte=smallest).order_by("pk")


def _identities(stimuli: list[Stimulus]) -> list[tuple[object, ...]]:
    return [(one.pk, one.is_practice, one.name, one.group) for one in stimuli]


def _resized(old: Stimulus, max_side: int, lot: Lot) -> Stimulus | str:
    try:
        with old.original.open() as original:
            content = original.read()
    except Exception:  # each kind of storage has errors of its own
        return f"{old.name}: its original file could not be read"
    try:
        new = render_stimulus(load(content, max_side, old.reading), lot)
    except ChoiceNeededError as error:
        return f"{old.name}: {error}. To do so, remove it and add it again"
    except InputError as error:
        return f"{old.name}: {error}"
    new.study_id, new.name, new.is_practice = old.study_id, old.name, old.is_practice
    new.group, new.original, new.reading = old.group, old.original.name, old.reading
    return new


def _insert(stimuli: list[Stimulus]) -> None:
    try:
        Stimulus.objects.bulk_create(stimuli)
    except IntegrityError as error:
        raise ConflictError("With this size limit, two images would be identical.") from error


def _delete(study: Study, stimuli: QuerySet[Stimulus]) -> int:
    doomed = list(stimuli)
    trials = all_trials().filter(stimulus__in=stimuli)
    discard_visits(study.visits.filter(kind="preview", pk__in=trials.values("visit")))
    # Planned for people who ended before them. A rated one would stop the deletion below.
    trials.filter(rating=None).delete()
    stimuli.delete()
    study.mark_data_changed()
    transaction.on_commit(partial(delete_unused, files_of(doomed)))
    return len(doomed)
