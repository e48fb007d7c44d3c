"""A researcher's own colour-vision plates."""

import io
from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction
from django.db.models import QuerySet

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.lots import storing
from intricacy_web.studies.images.reading import read_file
from intricacy_web.studies.images.rendering import ChoiceNeededError, load
from intricacy_web.studies.images.storage import delete_unused
from intricacy_web.studies.lifecycle.guards import redesigning
from intricacy_web.studies.models import Plate, Study

PLATE_SIDE = 880  # twice the size at which plates are shown, for dense screens


def add_plate(study: Study, file: File[Any], answer: str) -> Plate:
    """Only the pixels are kept: a file's name or metadata could give the answer away."""
    from intricacy.images import encode_png, fingerprint

    with storing(1) as lot:
        try:
            if file.size > limits.MAX_FILE_BYTES:
                raise InputError(limits.FILE_TOO_LARGE)
            file.seek(0)
            pixels = load(file.read(), PLATE_SIDE, {}).pixels
            name = lot.store(plate=encode_png(pixels))["plate"]
        except ChoiceNeededError as error:
            raise InputError(f"{file.name}: save it as an opaque 8-bit PNG first.") from error
        except InputError as error:
            raise InputError(f"{file.name}: {error}.") from error
        # Most are compared before the study is held, since reading them takes a while.
        compared = _refuse_twin(study.plates.all(), fingerprint(pixels))
        with redesigning(study, spares_imports=True):
            _refuse_twin(study.plates.exclude(pk__in=compared), fingerprint(pixels))
            if study.plates.count() >= limits.MAX_PLATES:
                raise ConflictError(f"A study holds at most {limits.MAX_PLATES} plates.")
            lot.claim()
            return study.plates.create(image=name, answer=answer)


def _refuse_twin(plates: QuerySet[Plate], new_fingerprint: str) -> list[int]:
    """Returns the keys of those that it compared."""
    from intricacy.images import AS_LOADED, fingerprint, load_image

    for plate in plates:
        try:
            pixels = load_image(io.BytesIO(read_file(plate.image.name or "")), 0, AS_LOADED)
        except (InputError, FileNotFoundError):  # a lost plate may be added again
            continue
        if fingerprint(pixels) == new_fingerprint:
            raise ConflictError(
                f"This plate has been added already, as showing {plate.answer or 'no number'}. "
                "To change its answer, remove it first."
            )
    return [plate.pk for plate in plates]


def remove_plate(study: Study, plate: Plate) -> None:
    with redesigning(study, spares_imports=True):
        plate.delete()
        transaction.on_commit(partial(delete_unused, [plate.image.name]))
