"""Tell from two thumbnails whether one picture is a part of the other.

Cropping and shrinking are linear and act on each axis by itself, so a small matrix for each axis
predicts a crop's thumbnail from that of the whole.
"""

from functools import cache

import numpy as np

from intricacy.models.records import Rows, Singles

SIDE = 12
FREQUENCIES = 8  # The finer ones cannot be predicted from so few pixels.
# Edges move in fiftieths of the side, and take up to 44% of it: a square from a 16:9 picture.
STEPS, MOST_STEPS = 50, 22
CUTS = [(a, b) for a in range(MOST_STEPS + 1) for b in range(MOST_STEPS + 1 - a)]
# The cuts down and across from which a search sets out. The first is none.
STARTS = [
    *(((cut, cut), (cut, cut)) for cut in (0, 3, 6, 9)),
    ((0, 0), (7, 7)),
    ((7, 7), (0, 0)),
    *((down, across) for down in ((0, 9), (9, 0)) for across in ((0, 9), (9, 0))),
]
# A crop's squared error, with this allowance for rounding, is within this share of its detail.
ALLOWANCE, SHARE = 200, 0.15


def spectra(thumbnails: Singles, start: int = 0) -> Singles:
    """Cosine coefficients of the crop `STARTS[start]` of each thumbnail."""
    down, across = _starts()[start]
    return np.asarray(down @ thumbnails @ across.T)


def misfit(parts: Singles, wholes: Singles, starts: Rows) -> Singles:
    """For each pair, how far the best crop of the whole is from the part. Below 1, they match."""
    target, down = spectra(parts), _starts()[starts, 0]
    for _ in range(3):
        across = _best_window(down @ wholes, target)
        down = _best_window(across @ wholes.mT, target.mT)
    error = ((down @ wholes @ across.mT - target) ** 2).sum(axis=(1, 2))
    # Some crop of many a picture fits a horizon, a rectangle or a blob. These are products of a row
    # and a column, so the detail that counts is what the best such product leaves.
    target[:, 0, 0] = 0
    detail = np.linalg.eigvalsh(target @ target.mT)[:, :-1].sum(axis=1)
    return np.asarray((error + ALLOWANCE) / (SHARE * np.maximum(detail, 1)))


def _best_window(rows: Singles, target: Singles) -> Singles:
    """The window w that brings rows @ w.T closest to the target, by expanding the square."""
    windows = _windows()
    squares = np.inner(_flat(rows.mT @ rows), _flat(windows.mT @ windows))
    products = np.inner(_flat(target.mT @ rows), _flat(windows))
    return np.asarray(windows[(squares - 2 * products).argmin(axis=1)])


def _flat(matrices: Singles) -> Singles:
    return matrices.reshape(-1, matrices.shape[1] * matrices.shape[2])


@cache
def _starts() -> Singles:
    return np.asarray(_windows()[[[CUTS.index(cut) for cut in start] for start in STARTS]])


@cache
def _windows() -> Singles:
    """For each of `CUTS`, the matrix from a row of a thumbnail to the coefficients of its crop."""
    fine, centres = ((np.arange(count) + 0.5) / count for count in (10 * SIDE, SIDE))
    before, after = np.transpose(CUTS)[..., None, None] / STEPS
    place = (fine - before) / (1 - before - after)
    shrink = (1 - SIDE * np.abs(place - centres[:, None])).clip(0) * (place > 0) * (place < 1)
    shrink /= shrink.sum(axis=2, keepdims=True)
    # The likeliest row behind a thumbnail's, if its power falls as in photographs, by 1 / f².
    covariance = np.exp(-np.abs(fine - fine[:, None])) @ shrink[0].T
    enlarge = covariance @ np.linalg.inv(shrink[0] @ covariance)
    # Unrelated pictures share their coarsest layout most often, so finer waves weigh more.
    waves = np.arange(FREQUENCIES)[:, None]
    cosines = np.cos(np.pi * waves * centres) * np.sqrt(np.where(waves, waves + 1, 0.5))
    return np.asarray(cosines @ shrink @ enlarge, np.float32)
