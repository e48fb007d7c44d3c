"""A researcher's own colour-vision plates."""

from functools import partial
from typing import Any

from django.core.files import File
from django.db import transaction

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.storage import delete_unused, store
from intricacy_web.studies.lifecycle.guards import redesigning
from intricacy_web.studies.models import Plate, Study

PLATE_SIDE = 880  # twice the size at which plates are shown, for dense screens


def add_plate(study: Study, file: File[Any], answer: str) -> Plate:
    """Only the pixels are kept: a file's name or metadata could give the answer away."""
    from intricacy.images import encode_png, load_image

    try:
        if file.size > limits.MAX_FILE_BYTES:
            raise InputError(limits.FILE_TOO_LARGE)
        name = store("plates", encode_png(load_image(file, PLATE_SIDE)), ".png")
    except InputError as error:
        raise InputError(f"{file.name}: {error}.") from error
    try:
        with redesigning(study, spares_imports=True):
            if study.plates.count() >= limits.MAX_PLATES:
                raise ConflictError(f"A study holds at most {limits.MAX_PLATES} plates.")
            return study.plates.create(image=name, answer=answer)
    finally:
        delete_unused([name])


def remove_plate(study: Study, plate: Plate) -> None:
    with redesigning(study, spares_imports=True):
        plate.delete()
        transaction.on_commit(partial(delete_unused, [plate.image.name]))
