"""Stored image files. They never change, so a study and its duplicates share them."""

import io
import logging
import os
from collections.abc import Iterable
from itertools import islice
from typing import TYPE_CHECKING

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from PIL import Image

from intricacy.errors import InputError
from intricacy_web.studies.models import Plate, Stimulus
from intricacy_web.studies.tokens import new_token

if TYPE_CHECKING:
    from intricacy.images import Pixels

STIMULUS_FILES = ("original", "image", "thumbnail")
FILE_NAMES = {
    "original": "originals/{}",
    "image": "stimuli/{}.png",
    "thumbnail": "thumbnails/{}.jpg",
    "plate": "plates/{}.png",
}
THUMBNAIL_SIDE = 320
THREADS = min(4, os.cpu_count() or 1)  # each may hold a whole photograph in memory

logger = logging.getLogger(__name__)


def store(folder: str, content: bytes, suffix: str) -> str:
    return store_as(f"{folder}/{new_token()}{suffix}", content)


def store_as(name: str, content: bytes) -> str:
    try:
        return default_storage.save(name, ContentFile(content))
    except Exception as error:  # each kind of storage has errors of its own
        logger.error("Could not store a file: %r", error)
        _delete([name])
        raise InputError("could not be stored: the server's storage is full or down") from error


def thumbnail_jpeg(pixels: "Pixels") -> bytes:
    small, jpeg = Image.fromarray(pixels), io.BytesIO()
    small.thumbnail((THUMBNAIL_SIDE, THUMBNAIL_SIDE))
    small.save(jpeg, "JPEG", quality=85)
    return jpeg.getvalue()


def files_of(stimuli: Iterable[Stimulus]) -> list[str]:
    return [getattr(stimulus, field).name for stimulus in stimuli for field in STIMULUS_FILES]


def delete_unused(names: Iterable[str]) -> None:
    """Delete those of the files that no row refers to."""
    remaining = filter(None, names)
    while unused := set(islice(remaining, 900)):
        for field in STIMULUS_FILES:
            users = Stimulus.objects.filter(**{f"{field}__in": unused})
            unused -= set(users.values_list(field, flat=True))
        unused -= set(Plate.objects.filter(image__in=unused).values_list("image", flat=True))
        _delete(unused)


def _delete(names: Iterable[str]) -> None:
    try:
        for name in names:
            default_storage.delete(name)
    except Exception as error:
        # A file left over wastes a little room, which is no reason to fail the request.
        logger.warning("Could not delete a file: %r", error)
