"""Colour spaces that a file gives as numbers, not as a profile. They are read as Chromium does."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from intricacy.images.pixels import ImageError

Floats: TypeAlias = NDArray[np.float64]
Primaries: TypeAlias = tuple[float, ...]
"""The x and y of white, red, green and blue, as in PNG's cHRM."""

D65, ILLUMINANT_C = (0.3127, 0.329), (0.31, 0.316)
SRGB = (*D65, 0.64, 0.33, 0.3, 0.6, 0.15, 0.06)
# By their code points in ITU-T H.273, which PNG's cICP and the nclx of AVIF and HEIC use.
PRIMARIES: dict[int, Primaries] = {
    1: SRGB,
    4: (*ILLUMINANT_C, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08),
    5: (*D65, 0.64, 0.33, 0.29, 0.6, 0.15, 0.06),
    6: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),
    7: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),
    8: (*ILLUMINANT_C, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),
    9: (*D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),
    10: (1 / 3, 1 / 3, 1, 0, 0, 1, 0, 0),
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
    12: (*D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),
    22: (*D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077),
}
UNSPECIFIED = 2
TELEVISION_CURVES = (1, 6, 14, 15)
HDR_CURVES = {16: "PQ", 18: "HLG"}
BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)
LEVELS = 65535


@dataclass(frozen=True)
class Curve:
    """From a stored value to light: a power, with a straight part below `knee`."""

    power: float
    offset: float = 0
    slope: float = 1
    knee: float = 0
    gain: float = 1

    def to_light(self, values: Floats) -> Floats:
        curved = self.gain * ((values + self.offset) / (1 + self.offset)) ** self.power
        return np.where(values < self.knee, values / self.slope, curved)

    def from_light(self, light: Floats) -> Floats:
        curved = (light / self.gain) ** (1 / self.power) * (1 + self.offset) - self.offset
        return np.where(light * self.slope < self.knee, light * self.slope, curved)


SRGB_CURVE = Curve(2.4, 0.055, 12.92, 0.04045)
CURVES = {
    4: Curve(2.2),
    5: Curve(2.8),
    7: Curve(1 / 0.45, 0.1115, 4, 0.0913),
    8: Curve(1),
    13: SRGB_CURVE,
    17: Curve(2.6, gain=52.37 / 48),
} | dict.fromkeys((*TELEVISION_CURVES, 11), Curve(2.4))


@dataclass(frozen=True)
class ColourSpace:
    curve: Curve
    primaries: Primaries = SRGB

    def to_srgb(self, rgb: NDArray[Any]) -> NDArray[np.uint8]:
        """From height x width x 3, of 8 or 16 bits."""
        return _conversion(self, np.iinfo(rgb.dtype).max)(rgb)


def from_gamma(gamma: float, primaries: Primaries | None) -> ColourSpace | None:
    """PNG's gAMA and cHRM. Alone, a gamma within 5% of 1 / 2.2 stands for sRGB."""
    if not gamma:
        return None
    if primaries and _are_usable(primaries):
        return ColourSpace(Curve(1 / gamma), primaries)
    return None if abs(gamma * 2.2 - 1) <= 0.05 else ColourSpace(Curve(1 / gamma))


def from_cicp(primaries: int, curve: int) -> ColourSpace | None:
    """None if a code is not known, and the tag is to be ignored."""
    if curve in HDR_CURVES:
        raise ImageError(
            f"an HDR picture ({HDR_CURVES[curve]}), which each screen shows differently: "
            "export it with a standard range"
        )
    if primaries in PRIMARIES and curve in CURVES:
        return ColourSpace(CURVES[curve], PRIMARIES[primaries])
    return None


def from_nclx(primaries: int, curve: int) -> ColourSpace | None:
    """As in video, what is unspecified is sRGB's, and so is television's curve."""
    return from_cicp(
        1 if primaries == UNSPECIFIED else primaries,
        13 if curve in (UNSPECIFIED, *TELEVISION_CURVES) else curve,
    )


def _are_usable(primaries: Primaries) -> bool:
    return primaries[1] > 0 and abs(np.linalg.det(_chromaticities(primaries)[:, 1:])) > 1e-6


def _chromaticities(primaries: Primaries) -> Floats:
    """Rows of x, y and z; columns of white, red, green and blue."""
    x, y = np.reshape(primaries, (4, 2)).T
    return np.array([x, y, 1 - x - y])


def _to_cones(primaries: Primaries) -> Floats:
    """From light in these primaries to Bradford's cone responses, in which white is 1, 1, 1."""
    xyz = _chromaticities(primaries)
    white, colours = xyz[:, 0], xyz[:, 1:]
    to_xyz = colours * np.linalg.solve(colours, white)
    return np.asarray(BRADFORD @ to_xyz / (BRADFORD @ white)[:, None])


@lru_cache(maxsize=8)
def _conversion(space: ColourSpace, white: int) -> Callable[[NDArray[Any]], NDArray[np.uint8]]:
    light = space.curve.to_light(np.arange(white + 1) / white).astype(np.float32) * LEVELS
    encoded = np.rint(255 * SRGB_CURVE.from_light(np.arange(LEVELS + 1) / LEVELS)).astype(np.uint8)

    def encode(levels: NDArray[Any]) -> NDArray[np.uint8]:
        return np.asarray(encoded[(levels.clip(0, LEVELS) + 0.5).astype(np.uint16)])

    if space.primaries == SRGB:
        return encode(light).__getitem__
    matrix = np.linalg.solve(_to_cones(SRGB), _to_cones(space.primaries)).astype(np.float32)
    return lambda rgb: encode(light[rgb] @ matrix.T)
