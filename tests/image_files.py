"""Image files as cameras and programs save them, made from one small photograph."""

import io
import struct
import zlib

import numpy as np
import tifffile
from PIL import Image
from skimage import data

from intricacy.images import Reading, load_image

PHOTO = np.ascontiguousarray(data.astronaut()[40:100, 170:250])
GRAY = PHOTO[..., 1]
GRAY_AS_RGB = np.dstack([GRAY] * 3)
GRID = (np.indices((64, 64)) % 8 == 0).any(axis=0)


def saved(image, file_format, **options):
    file = io.BytesIO()
    (image if isinstance(image, Image.Image) else Image.fromarray(image)).save(
        file, file_format, **options
    )
    return file.getvalue()


def tiff(values, **options):
    file = io.BytesIO()
    is_rgb = values.shape[2:] in {(3,), (4,)}
    tifffile.imwrite(file, values, **{"photometric": "rgb" if is_rgb else None} | options)
    return file.getvalue()


def with_chunks(png, **chunks):
    named = [name.encode() + content for name, content in chunks.items()]
    packed = (struct.pack(f">I{len(one)}sI", len(one) - 4, one, zlib.crc32(one)) for one in named)
    return png[:33] + b"".join(packed) + png[33:]


def line_art(level):
    """Lines of one gray level on a transparent ground."""
    return saved(np.dstack([np.full((64, 64, 3), level), GRID * 255]).astype(np.uint8), "PNG")


def twelve_bits(pixels=GRAY):
    return tiff(pixels.astype(np.uint16) << 4)


def load(content, max_side=1024, **choices):
    return load_image(io.BytesIO(content), max_side, Reading(**choices))


def difference(one, other):
    return np.abs(one.astype(int) - other)
