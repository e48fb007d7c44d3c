"""The one normalisation that the command line and uploads share."""

import io
import os
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from intricacy.errors import InputError
from intricacy.images import common, heif, memory
from intricacy.images.formats import READABLE, format_of
from intricacy.images.normalising import REDUCING_GAP, normalise, reduced_size
from intricacy.images.pixels import DEFAULT_MAX_SIDE, ImageError, ImageSource, Pixels
from intricacy.images.raster import WHOLE_PIXELS, Header, Raster
from intricacy.images.reading import NO_CHOICES, Reading
from intricacy.images.samples import Samples, to_raster, white_level
from intricacy.images.transparency import Background

MIN_SIDE = 32
MIN_PIXELS = MIN_SIDE**2
MAX_PIXELS = 250_000_000
LONGEST_SIDE = 100_000
FORMATS = (*common.PLUGINS, "HEIC")
# What the decoders raise on a file that makes no sense.
DAMAGE = (
    *(OSError, SyntaxError, ValueError, TypeError, EOFError, RuntimeError),
    *(LookupError, ArithmeticError, AssertionError, AttributeError, struct.error),
)


class Loaded(NamedTuple):
    pixels: Pixels
    note: str
    """What was left out, such as "frame 1 of 12". Empty if nothing was."""


def load_image(
    source: ImageSource, max_side: int = DEFAULT_MAX_SIDE, reading: Reading = NO_CHOICES
) -> Pixels:
    """Return a path, binary file, Pillow image or array as upright sRGB pixels.

    Transparency is laid on white, and an animation gives its first frame. A larger image is reduced
    to a longest side of `max_side`; 0 keeps its size. Raises `ImageError` with the reason if the
    image is unreadable, truncated, too small or too large, and its subclass `UnsettledError` if
    the picture would be lost without one of the choices in `reading`.
    """
    return read_image(source, max_side, reading).pixels


def read_image(
    source: ImageSource, max_side: int = DEFAULT_MAX_SIDE, reading: Reading = NO_CHOICES
) -> Loaded:
    """As `load_image`, and tell if one of several frames was used."""
    check_max_side(max_side)
    with _refusing_damage(), _opened(source, reading) as header:
        _check_size(header, max_side)
        background = Background(reading.background, header.size)
        pixels = _decode(header, max_side, background)
    background.check()
    note = f"frame {reading.frame or 1:,} of {header.frames:,}" if header.frames > 1 else ""
    return Loaded(pixels, note)


def earlier_loadings(content: bytes, max_side: int) -> Iterator[Pixels]:
    """What versions up to 0.2.0 may have made of a file, and so what their participants rated.

    They took the first frame as Pillow decodes it, right or wrong, and no colour tag but a profile.
    """
    yield _load_by_pillow(io.BytesIO(content), max_side)
    # From version 13, Pillow filters a tall picture's columns first, which rounds differently.
    whole = Image.fromarray(_load_by_pillow(io.BytesIO(content), 0))
    size = reduced_size(whole.size, max_side)
    yield np.array(whole.resize(size, Image.Resampling.LANCZOS, reducing_gap=REDUCING_GAP))


def _load_by_pillow(file: IO[bytes], max_side: int) -> Pixels:
    with _refusing_damage():
        if (name := format_of(file) or "") not in common.PLUGINS:
            raise ImageError(f"not a readable {READABLE} image")
        image = common.open_header(file, name)
        if image.width * image.height > MAX_PIXELS:
            raise _too_large(MAX_PIXELS)
        decode = partial(common.from_image, image, None)
        if name == "TIFF":
            from intricacy.images.tiff import from_libtiff

            decode = partial(from_libtiff, file, None)
        return _decode(Header(image.size, 16, decode), max_side, Background(None, image.size))


def check_max_side(max_side: int) -> None:
    if max_side != 0 and max_side < MIN_SIDE:
        raise InputError(
            f"The longest side must be at least {MIN_SIDE} pixels, or 0 to keep each image's size."
        )


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except ImageError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        raise ImageError("too large for its format: reduce it first") from error
    except MemoryError as error:
        raise ImageError("too large for the memory that is free: reduce it first") from error
    except DAMAGE as error:
        reason = getattr(error, "strerror", None)
        raise ImageError(reason or f"damaged or truncated ({str(error).strip()})") from error


@contextmanager
def _opened(source: ImageSource, reading: Reading) -> Iterator[Header]:
    if isinstance(source, np.ndarray):
        yield _array_header(source, reading)
    elif isinstance(source, Image.Image):
        yield Header(source.size, 4, partial(common.from_image, source, reading))
    elif isinstance(source, str | os.PathLike):
        with Path(source).open("rb") as file:
            yield _file_header(file, reading)
    elif hasattr(source, "read"):
        yield _file_header(source, reading)
    else:
        raise ImageError(
            f"expected a path, binary file, Pillow image or array, not {type(source).__name__}"
        )


def _file_header(file: IO[bytes], reading: Reading) -> Header:
    if not (hasattr(file, "seekable") and file.seekable()):
        file = io.BytesIO(file.read())
    match format_of(file):
        case "TIFF":
            from intricacy.images import tiff  # slow to import, and seldom needed

            return tiff.read_header(file, reading)
        case "HEIC":
            return heif.read_header(file, reading)
        case None:
            raise ImageError(f"not a readable {READABLE} image")
        case name if name in FORMATS:
            return common.read_header(file, name, reading)
        case name:
            raise ImageError(f"not a readable format ({name}): export it as PNG or JPEG")


def _array_header(array: NDArray[Any], reading: Reading) -> Header:
    if array.ndim < 2 or array.shape[2:] not in {(), (1,), (2,), (3,), (4,)}:
        raise ImageError(
            f"an array of shape {array.shape} is not height x width (x 1 to 4 channels)"
        )
    samples = Samples.of(np.atleast_3d(array))

    def decode() -> Raster:
        # A program's array of 0 and 1 is a mask. A file's may be shown as black elsewhere.
        is_mask = array.dtype.kind in "iu" and not reading.white_level
        chosen = replace(reading, white_level=1) if is_mask else reading
        return to_raster(samples, white_level(samples, chosen, array.shape[2:] in {(2,), (4,)}))

    return Header(samples.size, 0, decode)


def _decode(header: Header, max_side: int, background: Background) -> Pixels:
    pixels = header.size[0] * header.size[1]
    new_side = max(reduced_size(header.size, max_side))
    narrowed = min(pixels, 6 * new_side**2)
    size = pixels * header.bytes_per_pixel + 4 * narrowed + 16 * min(pixels, WHOLE_PIXELS)
    with memory.reserved(int(size)):
        return normalise(header.decode(), max_side, background)


def _check_size(header: Header, max_side: int) -> None:
    limit = min(MAX_PIXELS, int(memory.MAX_BYTES / max(1, header.bytes_per_pixel)))
    if header.size[0] * header.size[1] > limit:
        raise _too_large(limit)
    if max(header.size) > LONGEST_SIDE:
        raise ImageError(f"too long: the limit is {LONGEST_SIDE:,} pixels for a side")
    reduced = reduced_size(header.size, max_side)
    for (width, height), when in ((header.size, ""), (reduced, " once reduced")):
        if width * height < MIN_PIXELS:
            raise ImageError(
                f"too small: {width} x {height} pixels{when}, "
                f"and at least {MIN_PIXELS:,} ({MIN_SIDE} x {MIN_SIDE}) are needed"
            )


def _too_large(limit: int) -> ImageError:
    kind = "" if limit == MAX_PIXELS else " for a file of this kind"
    return ImageError(f"too large: the limit is {limit // 10**6} megapixels{kind}")
