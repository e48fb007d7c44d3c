"""What every format's reader gives: a header that is cheap to check, and then the picture."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

from PIL import Image

from intricacy.images.colour_tags import ColourSpace
from intricacy.images.reading import Reading, UnsettledError

Box: TypeAlias = tuple[int, int, int, int]
"""Left, top, right and bottom."""

# A picture is worked on in strips of about this size, so that it is never copied whole.
STRIP_PIXELS = 1024**2
# Up to this size, one that Pillow holds already is quicker to take as one strip.
WHOLE_PIXELS = 4096**2


@dataclass(frozen=True)
class Raster:
    """A decoded picture, as it is stored."""

    size: tuple[int, int]
    cut: Callable[[Box], Image.Image]
    """A part of it, with 8 bits to a channel."""
    colours: bytes | ColourSpace | None = None
    """An ICC profile, or the space that the file's tags describe. None is sRGB."""
    orientation: int = 1
    """As in EXIF."""
    is_one_strip: bool = False


@dataclass(frozen=True)
class Header:
    size: tuple[int, int]
    bytes_per_pixel: float
    """The memory that `decode` takes."""
    decode: Callable[[], Raster]
    frames: int = 1


def frame_index(frames: int, reading: Reading) -> int:
    if frames == 1 or reading.frame is None:
        return 0
    if reading.frame > frames:
        raise UnsettledError(f"it has only {frames:,} frames: choose one of them", "frame", frames)
    return reading.frame - 1
