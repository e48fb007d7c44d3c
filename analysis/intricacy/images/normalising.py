"""From a decoded picture to upright sRGB pixels of the size wanted, a strip at a time."""

from collections.abc import Iterator

import numpy as np
from PIL import Image

from intricacy.images.pixels import Pixels
from intricacy.images.raster import STRIP_PIXELS, Raster
from intricacy.images.srgb import to_srgb
from intricacy.images.transparency import Background

# For each EXIF orientation: the turn, and whether the upright top is the stored picture's far end.
UPRIGHT = {
    2: (Image.Transpose.FLIP_LEFT_RIGHT, False),
    3: (Image.Transpose.ROTATE_180, True),
    4: (Image.Transpose.FLIP_TOP_BOTTOM, True),
    5: (Image.Transpose.TRANSPOSE, False),
    6: (Image.Transpose.ROTATE_270, False),
    7: (Image.Transpose.TRANSVERSE, True),
    8: (Image.Transpose.ROTATE_90, True),
}
SIDEWAYS = (5, 6, 7, 8)
REDUCING_GAP = 3


def reduced_size(size: tuple[int, int], max_side: int) -> tuple[int, int]:
    if not 0 < max_side < max(size):
        return size
    width, height = (max(1, round(side * max_side / max(size))) for side in size)
    return width, height


def normalise(raster: Raster, max_side: int, background: Background) -> Pixels:
    """Reduce as Pillow's `resize(size, LANCZOS, reducing_gap=3)` does, without the whole picture.

    That averages blocks, filters the rows, and then the columns. Only the last needs every strip.
    """
    width, height = _upright_size(raster)
    new_width, new_height = reduced_size((width, height), max_side)
    if (new_width, new_height) == (width, height):
        pixels = np.empty((height, width, 3), np.uint8)
        for top, strip in _strips(raster, 1, background):
            pixels[top : top + strip.height] = np.asarray(strip)
        return pixels
    across = int(width / new_width / REDUCING_GAP) or 1
    down = int(height / new_height / REDUCING_GAP) or 1
    narrow = Image.new("RGB", (new_width, -(-height // down)))
    for top, strip in _strips(raster, down, background):
        blocks = strip.reduce((across, down)) if across * down > 1 else strip
        box = (0, 0, width / across, blocks.height)
        rows = blocks.resize((new_width, blocks.height), Image.Resampling.LANCZOS, box)
        narrow.paste(rows, (0, top // down))
    whole = (0, 0, new_width, height / down)
    return np.array(narrow.resize((new_width, new_height), Image.Resampling.LANCZOS, whole))


def _upright_size(raster: Raster) -> tuple[int, int]:
    return raster.size[::-1] if raster.orientation in SIDEWAYS else raster.size


def _strips(
    raster: Raster, multiple: int, background: Background
) -> Iterator[tuple[int, Image.Image]]:
    """Each with its top row, which is a multiple of `multiple`."""
    width, height = _upright_size(raster)
    turn, from_far_end = UPRIGHT.get(raster.orientation, (None, False))
    rows = multiple * max(1, STRIP_PIXELS // (width * multiple))
    if raster.is_one_strip:
        rows = height
    for top in range(0, height, rows):
        start, end = top, min(height, top + rows)
        if from_far_end:
            start, end = height - end, height - start
        is_sideways = raster.orientation in SIDEWAYS
        stored = raster.cut((start, 0, end, width) if is_sideways else (0, start, width, end))
        strip, alpha = to_srgb(stored, raster.colours)
        if alpha:
            strip = background.lay(strip, alpha)
        yield top, strip if turn is None else strip.transpose(turn)
