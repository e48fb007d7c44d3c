"""Cheap features beyond the 13 measures: gradients and corners at four scales, and symmetry.

Every image is first brought to the same area, so these hardly depend on its resolution. All
fall smoothly to 0 as an image becomes plain, so that a model cannot find a blank one complex.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from intricacy.images import Pixels

SIDES = (256, 128, 64, 32)  # of a square with the area that the image is brought to
SYMMETRY_SIDE = 128
STATISTICS = ("strong_edges", "edge_spread", "corners", "straightness", "corner_share")
FEATURES = (
    *(f"{statistic}_{side}" for side in SIDES for statistic in STATISTICS),
    "asymmetry_left_right",
    "asymmetry_top_bottom",
)
STRONG = 6  # CIELAB units per pixel


def extra_features(pixels: Pixels) -> dict[str, float]:
    zoom = SIDES[0] / (pixels.size / 3) ** 0.5
    size = np.array(pixels.shape[1::-1]) * zoom
    levels = {}
    for side in SIDES:
        width, height = (size * side / SIDES[0]).round().clip(min=4).astype(int).tolist()
        pixels = np.asarray(cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA))
        lab = cv2.cvtColor(pixels / np.float32(255), cv2.COLOR_RGB2Lab)
        levels[side] = np.asarray(lab, np.float32)
    values = [value for lab in levels.values() for value in _statistics(lab)]
    return dict(zip(FEATURES, values + _asymmetries(levels[SYMMETRY_SIDE]), strict=True))


def _asymmetries(lab: NDArray[np.float32]) -> list[float]:
    contrast = lab.std(axis=(0, 1), dtype=np.float64).mean() + 1
    return [float(np.abs(lab - np.flip(lab, axis)).mean() / contrast) for axis in (1, 0)]


def _statistics(lab: NDArray[np.float32]) -> list[float]:
    dx, dy = (cv2.Sobel(lab, cv2.CV_32F, *order, scale=1 / 8) for order in ((1, 0), (0, 1)))
    products = [np.einsum("ijk,ijk->ij", *pair) for pair in ((dx, dx), (dy, dy), (dx, dy))]
    gradient = np.sqrt(products[0] + products[1])
    # The structure tensor's eigenvalues differ along a line, and are both large at a corner.
    xx, yy, xy = (np.asarray(cv2.GaussianBlur(p, (0, 0), 2), np.float32) for p in products)
    total, gap = xx + yy, np.sqrt((xx - yy) ** 2 + 4 * xy**2)
    return [
        float((gradient > STRONG).mean()),
        float(gradient.mean() / (np.sqrt((gradient**2).mean()) + 0.5)),
        float(np.sqrt(np.sqrt(np.maximum(total - gap, 0) / 2)).mean()),
        float((gap / (total + 1)).mean()),
        float((np.sqrt(total) - np.sqrt(gap)).mean() / (np.sqrt(total).mean() + 0.5)),
    ]
