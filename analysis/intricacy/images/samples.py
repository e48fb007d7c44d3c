"""From arrays of any depth to 8 bits. The scale follows from the type of the values or from the
user's word, never from their range, which would stretch the contrast."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from intricacy.images.colour_tags import ColourSpace
from intricacy.images.pixels import ImageError
from intricacy.images.raster import STRIP_PIXELS, Box, Raster
from intricacy.images.reading import Reading, UnsettledError

MODES = {1: "L", 2: "LA", 3: "RGB", 4: "RGBA"}
# Filters leave floats a little outside their range. That much is clipped.
OVERSHOOT = 0.05


@dataclass(frozen=True)
class Samples:
    size: tuple[int, int]
    cut: Callable[[Box], NDArray[Any]]
    """A part of the picture, as height x width x channels."""

    @classmethod
    def of(cls, values: NDArray[Any]) -> Self:
        height, width, _ = values.shape
        return cls((width, height), lambda box: values[box[1] : box[3], box[0] : box[2]])

    @cached_property
    def corner(self) -> NDArray[Any]:
        """One pixel, which tells the type and the number of channels."""
        return self.cut((0, 0, 1, 1)).ravel()

    def strips(self) -> Iterator[NDArray[Any]]:
        width, height = self.size
        rows = max(1, STRIP_PIXELS // width)
        for top in range(0, height, rows):
            yield self.cut((0, top, width, min(height, top + rows)))


def to_raster(
    samples: Samples,
    white: float,
    mode: str = "",
    colours: bytes | ColourSpace | None = None,
    orientation: int = 1,
) -> Raster:
    """`mode` is Pillow's. By default, the number of channels tells it."""
    mode = mode or MODES[len(samples.corner)]
    # A curve that is applied to 8 bits of linear light leaves bands in the shadows.
    space = colours if isinstance(colours, ColourSpace) and white == 65535 else None

    def cut(box: Box) -> Image.Image:
        values = samples.cut(box)
        if space is None:
            return as_image(to_eight_bits(values, white), mode)
        rgb = values[..., :3] if mode.startswith("RGB") else values[..., [0, 0, 0]]
        image = Image.fromarray(space.to_srgb(rgb))
        if mode.endswith("A"):
            image.putalpha(as_image(to_eight_bits(values[..., -1:], white), "L"))
        return image

    return Raster(samples.size, cut, None if space else colours, orientation)


def as_image(values: NDArray[np.uint8], mode: str) -> Image.Image:
    return Image.frombytes(mode, values.shape[1::-1], np.ascontiguousarray(values).data)


def to_eight_bits(values: NDArray[Any], white: float) -> NDArray[np.uint8]:
    bits = math.log2(white + 1)
    if values.dtype == np.uint8 and white == 255:
        return values
    if values.dtype.kind in "iu" and bits >= 8 and bits.is_integer():
        return np.asarray((values >> int(bits - 8)).clip(0, 255), np.uint8)
    levels = values * np.float32(255 / white)
    levels += 0.5
    return np.asarray(levels.clip(0, 255, out=levels), np.uint8)


def white_level(samples: Samples, reading: Reading, has_alpha: bool = False) -> float:
    """The value that is white. Raises `UnsettledError` if the type's own would lose the picture."""
    kind = samples.corner.dtype
    if kind.kind not in "buif":
        raise ImageError(f"its {kind} values are no levels of light")
    if kind.kind == "b":
        return 1
    usual = usual_white(kind)
    if kind.kind == "u" and any(_fills(strip, usual, has_alpha) for strip in samples.strips()):
        return usual
    lows, highs = zip(*((strip.min(), strip.max()) for strip in samples.strips()), strict=True)
    low, high = float(np.min(lows)), float(np.max(highs))
    slack = 1 + OVERSHOOT if kind.kind == "f" else 1
    if not math.isfinite(low + high) or low < (1 - slack) * max(high, 1):
        raise ImageError(
            f"its {kind} values have no known scale, as some are negative or not numbers: "
            "save it with black at 0"
        )
    if has_alpha and _is_deep(kind):
        high = max(float(_visible(strip).max()) for strip in samples.strips())
    if high == 0 or _is_eight_bits_widened(samples):
        return usual
    if high <= usual * slack and high > usual / 255 and not _is_deep(kind):
        return usual
    given = reading.white_level
    if given and high <= given * slack and (kind.kind != "u" or given <= usual):
        return given
    bits = max(1, math.ceil(math.log2(high + 1)))
    likely = high if high < 1 else 1 if bits == 1 else 2 ** max(8, bits + bits % 2) - 1
    fate = "so it would come out dark" if high < usual else "and have no known scale"
    raise UnsettledError(
        f"its {8 * kind.itemsize}-bit values reach {high:g}, {fate}: say which value is white",
        "white_level",
        likely,
    )


def usual_white(kind: np.dtype[Any]) -> int:
    """Signed and 64-bit integers are what NumPy makes of 8-bit values, unless it is told."""
    if kind.kind in "bf":
        return 1
    return int(np.iinfo(kind).max) if _is_deep(kind) else 255


def _is_deep(kind: np.dtype[Any]) -> bool:
    return kind.kind == "u" and kind.itemsize in (2, 4)


def _fills(strip: NDArray[Any], usual: int, has_alpha: bool) -> bool:
    """Whether the values are too high for a mask of 0 and 1, or for 14 bits stored in 16."""
    high = (_visible(strip) if has_alpha and usual > 255 else strip).max()
    return bool((usual // 4 if usual > 255 else 1) < high <= usual)


def _visible(strip: NDArray[Any]) -> NDArray[Any]:
    """The colours, without the alpha channel and what it hides."""
    return np.where(strip[..., -1:], strip[..., :-1], 0)


def _is_eight_bits_widened(samples: Samples) -> bool:
    """Then it is on the 16-bit scale, however dark it is."""
    kind = samples.corner.dtype
    return (kind.kind, kind.itemsize) == ("u", 2) and any(
        not any((strip % step).any() for strip in samples.strips()) for step in (257, 256)
    )
