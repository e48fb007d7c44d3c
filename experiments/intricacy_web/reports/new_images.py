"""Applying a study's model to images that nobody rates."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import Min, QuerySet

from intricacy import models
from intricacy.errors import InputError
from intricacy_web.celery import wake_workers
from intricacy_web.reports.models import NewImage
from intricacy_web.results import jobs, read
from intricacy_web.results.models import Job
from intricacy_web.results.versions import embedding_version, measures_version
from intricacy_web.studies.images.batches import (
    NAME_TAKEN,
    Refusal,
    Upload,
    in_batches,
    prepare_all,
)
from intricacy_web.studies.images.storage import thumbnail_jpeg
from intricacy_web.studies.images.unpacking import Entry
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Study

MAX_KEPT = 500  # all are on one page; `intricacy predict` takes any number
FULL = f"at most {MAX_KEPT} new images are kept: remove the earlier ones"
IMAGES_PER_JOB = 5  # so that a refit never waits long


@dataclass(frozen=True)
class Predicted:
    image: NewImage
    complexity: float | None = None
    interval: tuple[float, float] | None = None
    remark: str = ""


def receive_new_images(study: Study, files: Iterable[File[Any]]) -> Iterator[Upload[NewImage]]:
    if not read.current_fit(study):
        raise InputError("this study has no model yet")
    yield from in_batches(files, partial(_add_batch, study))


def waiting(images: QuerySet[NewImage]) -> QuerySet[NewImage]:
    return images.filter(png__isnull=False)


def predictions(study: Study, model: "models.Model") -> list[Predicted]:
    """By the model as it is now, from the most complex."""
    images = study.new_images.filter(png=None).defer("thumbnail").order_by("pk")
    fitting: list[NewImage] = []
    outdated = []
    for image in images:
        is_current = image.version == _version(embedded=image.embedding is not None)
        lacks_embedding = model.embedding is not None and image.embedding is None
        if is_current and image.max_side == model.max_side and not lacks_embedding:
            fitting.append(image)
        else:
            outdated.append(Predicted(image, remark="Measured for another model: add it again."))
    rows = sorted(_predict(model, fitting), key=lambda row: -(row.complexity or 0))
    return rows + outdated


def _predict(model: "models.Model", images: list[NewImage]) -> Iterator[Predicted]:
    import numpy as np

    if not images:
        return
    vectors = [np.frombuffer(image.embedding or b"", "<f4") for image in images]
    inputs = models.Inputs.from_rows(
        [image.name for image in images],
        [image.measures for image in images],
        None if model.embedding is None else vectors,
        [image.fingerprint for image in images],
    )
    values, seen = model.predict(inputs).tolist(), model.has_seen(inputs)
    for image, value, is_seen in zip(images, values, seen, strict=True):
        remark = "The model was trained on this image." if is_seen else ""
        yield Predicted(image, value, model.interval(value), remark)


def _add_batch(study: Study, batch: list[Entry]) -> Upload[NewImage]:
    """An image that is added again takes its own place, and is measured anew."""
    known = study.new_images.filter(name__in=[entry.name for entry in batch])
    if study.new_images.count() >= MAX_KEPT and not known.exists():
        return Upload(refused=[Refusal(entry.name, FULL) for entry in batch])
    prepared, unreadable = prepare_all(batch, partial(_prepare, study))
    part = Upload[NewImage](refused=unreadable)
    with transaction.atomic():
        hold(study)
        for image in prepared:
            namesakes = study.new_images.filter(name=image.name)
            namesakes.filter(thumbnail=image.thumbnail).delete()
            if namesakes.exists():
                part.refused.append(Refusal(image.name, NAME_TAKEN))
            elif study.new_images.count() >= MAX_KEPT:
                part.refused.append(Refusal(image.name, FULL))
            else:
                image.save()
                part.added.append(image)
        wake_workers()
    return part


def _prepare(study: Study, entry: Entry) -> NewImage:
    from intricacy.images import encode_png

    pixels = entry.load(study.max_side).pixels
    return NewImage(
        study=study,
        name=entry.name,
        thumbnail=thumbnail_jpeg(pixels),
        png=encode_png(pixels),
        max_side=study.max_side,
    )


def _version(embedded: bool) -> str:
    return f"{measures_version()} {embedding_version()}" if embedded else measures_version()


def _plan() -> None:
    firsts = waiting(NewImage.objects.all()).values_list("study").annotate(Min("pk"))
    jobs.owe(DESCRIBING.kind, {study: f"image={pk}" for study, pk in firsts}, jobs.Priority.IMAGE)


def _describe(job: Job) -> None:
    from intricacy.images import AS_LOADED
    from intricacy.measures import Picture

    needs = models.Needs(embedding=job.study.model_kind == Study.ModelKind.DEEP)
    for image in waiting(job.study.new_images.order_by("pk"))[:IMAGES_PER_JOB]:
        picture = Picture(io.BytesIO(image.png or b""), max_side=0, reading=AS_LOADED)
        inputs = needs.describe(image.name, picture)
        vector = None if inputs.embeddings is None else inputs.embeddings.astype("<f4").tobytes()
        NewImage.objects.filter(pk=image.pk).update(
            png=None,
            version=_version(needs.embedding),
            measures={name: float(column[0]) for name, column in inputs.measures.items()},
            fingerprint="".join(inputs.fingerprints or ()),
            embedding=vector,
        )


DESCRIBING = jobs.Work("new-images", _plan, _describe)
