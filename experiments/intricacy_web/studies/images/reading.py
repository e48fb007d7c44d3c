"""Reading stored files back. A lost file is told from an outage, which passes by itself."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from django.core.files.storage import default_storage
from PIL import Image

from intricacy.errors import InputError
from intricacy_web import participant_key
from intricacy_web.studies.images.rendering import load
from intricacy_web.studies.images.storage import delete_unused, store
from intricacy_web.studies.models import Stimulus

if TYPE_CHECKING:
    from intricacy.images import Pixels


class LostFileError(InputError):
    """The storage works, and does not have the file whole."""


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
    name = stimulus.image.name or ""
    try:
        return _whole(read_file(name))
    except LostFileError:
        if not (png := _made_again(stimulus)):
            raise
    # Under a new name, so that nobody reads half a file, and of two requests only one is kept.
    with suppress(InputError):  # on a full disk it is still shown
        new = store("stimuli", png, ".png")
        Stimulus.objects.filter(image=name).update(image=new)
        delete_unused([name, new])
    return png


def is_lost(stimulus: Stimulus) -> bool:
    """Whether it can be neither read nor made again. During an outage, nothing is."""
    try:
        stimulus_png(stimulus)
    except Exception as error:  # each kind of storage has errors of its own
        return isinstance(error, LostFileError)
    return False


def _whole(png: bytes) -> bytes:
    try:
        Image.open(io.BytesIO(png), formats=["PNG"]).verify()
    except (OSError, SyntaxError):
        raise LostFileError("The image's file in storage is damaged.") from None
    return png


def _made_again(stimulus: Stimulus) -> bytes | None:
    # Imported here to keep NumPy off the server's start.
    from intricacy.images import encode_png, fingerprint

    with suppress(InputError):
        for pixels in _loadings(stimulus, read_file(stimulus.original.name or "")):
            if fingerprint(pixels) == stimulus.fingerprint:
                return encode_png(pixels)
    return None


def _loadings(stimulus: Stimulus, original: bytes) -> Iterator["Pixels"]:
    """People rated what the version of the day made of the file."""
    from intricacy.images import earlier_loadings

    with suppress(InputError):
        yield load(original, stimulus.study.max_side, stimulus.reading).pixels
    yield from earlier_loadings(original, stimulus.study.max_side)
