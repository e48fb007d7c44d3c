"""Reading stored files back. A lost file is told from an outage, which passes by itself."""

import io

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from intricacy.errors import InputError
from intricacy_web import participant_key
from intricacy_web.studies.models import Stimulus


class LostFileError(InputError):
    """The storage works, and does not have the file."""


def storage_works() -> bool:
    """A disk that is not mounted lacks every file, even the one that each installation has."""
    try:
        return default_storage.exists(participant_key.FILE_NAME)
    except Exception:  # each kind of storage has errors of its own
        return False


def read_file(name: str) -> bytes:
    try:
        with default_storage.open(name) as file:
            content: bytes = file.read()
    except FileNotFoundError:
        if storage_works():
            raise LostFileError("The image's file is missing from storage.") from None
        raise
    return content


def stimulus_png(stimulus: Stimulus) -> bytes:
    """If it is lost, it is made again from the original, provided that the pixels are the same."""
    try:
        return read_file(stimulus.image.name or "")
    except LostFileError:
        # Imported here to keep NumPy off the server's start.
        from intricacy.images import encode_png, fingerprint, load_image

        original = io.BytesIO(read_file(stimulus.original.name or ""))
        pixels = load_image(original, stimulus.study.max_side)
        if fingerprint(pixels) != stimulus.fingerprint:
            raise
    png = encode_png(pixels)
    default_storage.save(stimulus.image.name, ContentFile(png))
    return png
