"""From a file to a stimulus, with the pixels that are shown and measured."""

import io
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from intricacy.errors import InputError
from intricacy_web.studies.images.lots import Lot
from intricacy_web.studies.images.storage import thumbnail_jpeg
from intricacy_web.studies.models import Stimulus

if TYPE_CHECKING:
    from intricacy.images import Loaded


class ChoiceNeededError(InputError):
    """The library's `UnsettledError`, without its words for the command line."""

    def __init__(self, reason: str, choice: str, suggestion: float | str) -> None:
        super().__init__(f"{reason}, such as {suggestion}")
        self.choice, self.suggestion = choice, suggestion


def load(content: bytes, max_side: int, reading: Mapping[str, Any]) -> "Loaded":
    # Imported here to keep NumPy off the server's start.
    from intricacy.images import Reading, UnsettledError, read_image

    try:
        return read_image(io.BytesIO(content), max_side, Reading(**reading))
    except UnsettledError as error:
        raise ChoiceNeededError(error.reason, error.choice, error.suggestion) from error


def render_stimulus(loaded: "Loaded", lot: Lot, **other_files: bytes) -> Stimulus:
    """An unsaved stimulus, with its files in storage."""
    from intricacy.images import encode_png, fingerprint

    pixels, note = loaded
    files = lot.store(image=encode_png(pixels), thumbnail=thumbnail_jpeg(pixels), **other_files)
    height, width = pixels.shape[:2]
    return Stimulus(width=width, height=height, fingerprint=fingerprint(pixels), note=note, **files)
