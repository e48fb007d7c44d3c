"""Drawing a plate as a PNG file."""

import io
import struct
import zlib
from functools import cache
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont
from PIL.PngImagePlugin import PngInfo

from intricacy_web.participation.plates.design import PlateDesign
from intricacy_web.participation.plates.discs import EDGE_SHADES, PLATE_SIDE, packed_discs

BRIGHTNESS_LEVELS = np.linspace(0.6, 1.4, 6)
PAPER = 0.87  # linear
MAX_SHIFT = 10
# Every file is padded to a multiple of this, so that its size cannot give away the number.
FILE_BYTES = 50_000
_PACKING = Lock()  # or each of a burst's threads would pack the discs for itself


def draw_plate(design: PlateDesign) -> bytes:
    """A PNG of PLATE_SIDE x PLATE_SIDE pixels; the same design always gives the same bytes."""
    with _PACKING:
        discs = packed_discs()
    chance = np.random.default_rng(design.seed)
    shifted = discs.centres + chance.integers(-MAX_SHIFT, MAX_SHIFT + 1, 2)
    rows, columns = shifted.clip(0, PLATE_SIDE - 1).T
    # A whole disc goes to figure or ground, since a cut one would outline the number.
    in_figure = _number_shape(design.number)[rows, columns]
    levels = len(BRIGHTNESS_LEVELS)
    colour = in_figure * levels + chance.integers(levels, size=len(in_figure))
    first_entry = np.append(colour * (EDGE_SHADES + 1), 0).astype(np.uint8)

    image = Image.fromarray(first_entry[discs.owner] + discs.cover)
    image.putpalette(_palette(design))
    png = io.BytesIO()
    tags = PngInfo()
    tags.add(b"sRGB", b"\0")  # or Firefox leaves the colours unconverted on a wide-gamut screen
    # At level 1, the zlib-ng in some of Pillow's wheels makes files that are half as large again.
    image.save(png, "PNG", compress_level=2, pnginfo=tags)
    return _padded(png.getvalue(), chance)


@cache
def _number_shape(number: int) -> NDArray[np.bool_]:
    shape = Image.new("1", (PLATE_SIDE, PLATE_SIDE))
    font = ImageFont.load_default(size=0.62 * PLATE_SIDE)
    for digit, across in zip(str(number), (0.305, 0.695), strict=True):
        place = (across * PLATE_SIDE, 0.715 * PLATE_SIDE)
        ImageDraw.Draw(shape).text(place, digit, fill=1, font=font, anchor="ms", stroke_width=5)
    return np.asarray(shape).astype(np.bool_)


def _palette(design: PlateDesign) -> bytes:
    """Ground then figure, each at every brightness, each at every shade of cover.

    Mixing is in linear light, so even an edge pixel stays on the confusion line.
    """
    colours = np.array([design.ground, design.figure])[:, None, :] * BRIGHTNESS_LEVELS[:, None]
    cover = np.linspace(0, 1, EDGE_SHADES + 1)[:, None]
    linear = colours[:, :, None, :] * cover + PAPER * (1 - cover)
    srgb = 1.055 * linear ** (1 / 2.4) - 0.055  # no colour is dark enough for sRGB's straight part
    return bytes(np.rint(255 * srgb).astype(np.uint8))


def _padded(png: bytes, chance: np.random.Generator) -> bytes:
    """Insert a private chunk of noise, which compression in transit cannot shrink, before IEND."""
    frame = 12  # a chunk's length, type and checksum; IEND has nothing else
    chunk = b"paDd" + chance.bytes(-(len(png) + frame) % FILE_BYTES)
    framed = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
    return png[:-frame] + framed + png[-frame:]
