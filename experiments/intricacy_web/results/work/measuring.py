"""Measure each image, and embed those of the studies that use the deep model."""

from django.db import transaction
from django.db.models import F, QuerySet

from intricacy import models
from intricacy.errors import InputError
from intricacy.images import AS_LOADED
from intricacy.measures import measure
from intricacy_web.results import jobs, upgrades
from intricacy_web.results.models import Embedding, Job, Measurement, Scoring
from intricacy_web.results.pixels import stored_pixels
from intricacy_web.results.versions import (
    embedding_version,
    is_embedded,
    is_measured,
    measures_version,
)
from intricacy_web.studies.models import Stimulus, Study


def _images() -> QuerySet[Stimulus]:
    rated = Stimulus.objects.filter(is_practice=False)
    return rated.exclude(study__in=upgrades.untouchable().values("pk"))


def _unmeasured() -> QuerySet[Stimulus]:
    return _images().exclude(is_measured())


def _plan_measures() -> None:
    jobs.owe_images(MEASURING.kind, _unmeasured(), measures_version())


def _measure(job: Job) -> None:
    for stimulus in _unmeasured().filter(jobs=job):
        pixels = stored_pixels(stimulus)
        measurement = Measurement(
            version=measures_version(),
            values=measure(pixels, max_side=0, reading=AS_LOADED) | models.extra_features(pixels),
            fingerprint=models.perceptual_fingerprint(pixels),
        )
        _store(measurement, stimulus, _unmeasured())


def _unembedded() -> QuerySet[Stimulus]:
    return _images().filter(study__model_kind=Study.ModelKind.DEEP).exclude(is_embedded())


def _plan_embeddings() -> None:
    # Without the extra it is the fit that fails, once, and says what to install.
    if models.deep_installed():
        jobs.owe_images(EMBEDDING.kind, _unembedded(), embedding_version())


def _embed(job: Job) -> None:
    for stimulus in _unembedded().filter(jobs=job):
        pixels = stored_pixels(stimulus)
        try:
            vector = models.embed(pixels).astype("<f4").tobytes()
        except InputError as error:  # the vision model is out of reach
            raise jobs.OutageError(str(error)) from error
        embedding = Embedding(version=embedding_version(), vector=vector)
        _store(embedding, stimulus, _unembedded())


@transaction.atomic
def _store(result: Measurement | Embedding, stimulus: Stimulus, owed: QuerySet[Stimulus]) -> None:
    result.stimulus, result.pixels = stimulus, stimulus.fingerprint
    # The lock makes a second worker with the same image find that it is no longer owed.
    locked = list(Stimulus.objects.select_for_update(no_key=True).filter(pk=stimulus.pk))
    if locked and owed.filter(pk=stimulus.pk).exists():
        result.save()
        Scoring.objects.filter(study__scores__stimulus=stimulus).update(revision=F("revision") + 1)


MEASURING = jobs.Work("measure", _plan_measures, _measure)
EMBEDDING = jobs.Work("embed", _plan_embeddings, _embed)
