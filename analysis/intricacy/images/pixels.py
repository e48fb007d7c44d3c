"""The one form that an image takes inside the library."""

import hashlib
import io
import os
import zlib
from typing import IO, Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image
from PIL.PngImagePlugin import PngInfo

from intricacy.errors import InputError

Pixels: TypeAlias = NDArray[np.uint8]
"""Height x width x 3, upright, in 8-bit sRGB."""

ImageSource: TypeAlias = str | os.PathLike[str] | IO[bytes] | Image.Image | NDArray[Any]

DEFAULT_MAX_SIDE = 1024


class ImageError(InputError):
    """An image that cannot be used. The message is the reason alone: callers add the name."""


def encode_png(pixels: Pixels) -> bytes:
    """A lossless file that holds the pixels, says that they are sRGB, and has nothing else."""
    file, chunks = io.BytesIO(), PngInfo()
    chunks.add(b"sRGB", b"\0")  # Firefox shows an untagged image in the screen's own gamut.
    # Run lengths alone are the quickest to find, and after PNG's filters they pack about as well.
    Image.fromarray(pixels).save(file, "PNG", pnginfo=chunks, compress_type=zlib.Z_RLE)
    return file.getvalue()


def fingerprint(pixels: Pixels) -> str:
    """64 hex digits, equal for two images exactly when their sizes and pixels are."""
    digest = hashlib.sha256(repr(pixels.shape).encode())
    digest.update(np.ascontiguousarray(pixels).data)
    return digest.hexdigest()
