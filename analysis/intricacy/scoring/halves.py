"""How well random halves of the participants agree with each other."""

import math
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from intricacy.scoring.groups import Floats
from intricacy.scoring.standardise import Standardised

SPLITS = 200
RATINGS_SPLIT = 40_000_000  # in all: splits differ less as a study grows, so a large one needs few
SPLITS_AT_ONCE = 20


def noise_ratio(usable: Standardised) -> float | None:
    """The variance of one rating's noise over that of the images, from canonical ratings.

    Means of n ratings correlate at 1 / (1 + ratio / n). That is the Spearman-Brown formula, and in
    this form it also holds where the halves, or the images, have unequal numbers of ratings.
    """
    ratings = usable.ratings
    sums, counts = np.bincount(ratings.image, usable.z), np.bincount(ratings.image)
    sides = np.tile(np.arange(len(ratings.participants)) % 2, (SPLITS_AT_ONCE, 1))
    random = np.random.default_rng(0)
    splits = []
    for _ in range(max(min(SPLITS, RATINGS_SPLIT // len(ratings)) // SPLITS_AT_ONCE, 1)):
        for total, n in _half_totals(usable, random.permuted(sides, axis=1)):
            if split := _compare_halves(total, n, sums - total, counts - n):
                splits.append(split)
    if not splits:
        return None
    r, reciprocal_size = np.mean(splits, axis=0).tolist()
    return max(1 / r - 1, 0) / reciprocal_size if r > 0 else math.inf


def _half_totals(usable: Standardised, sides: NDArray[np.intp]) -> Iterator[tuple[Floats, Floats]]:
    """For each row of `sides`, each image's sum and number of z-scores from the people marked 1.

    Several splits share a pass over the ratings: a person's sides are the bits of one number, and
    the ratings are totalled by that number and their image.
    """
    ratings, images = usable.ratings, len(usable.ratings.images)
    together = (len(ratings) // images).bit_length() // 2 + 1
    z_and_one = usable.z + 1j
    for start in range(0, len(sides), together):
        rows = sides[start : start + together]
        pattern = (1 << np.arange(len(rows))[::-1]) @ rows
        totals = np.zeros(images << len(rows), np.complex128)
        np.add.at(totals, (pattern * images).take(ratings.participant) + ratings.image, z_and_one)
        for _ in rows:
            others, marked = totals.reshape(2, -1, images)
            half, totals = marked.sum(axis=0), others + marked
            yield half.real, half.imag


def _compare_halves(
    sums: Floats, counts: Floats, other_sums: Floats, other_counts: Floats
) -> tuple[float, float] | None:
    """Pearson's r between the halves' means, and the mean of 1 / n over those means."""
    both = np.flatnonzero(counts * other_counts > 0)
    if len(both) < 3:
        return None
    share, other_share = 1 / counts[both], 1 / other_counts[both]
    x, y = sums[both] * share, other_sums[both] * other_share
    x -= x.sum() / len(x)
    y -= y.sum() / len(y)
    xx, yy, xy = (float(np.einsum("i,i", *pair)) for pair in ((x, x), (y, y), (x, y)))
    if min(xx, yy) <= 1e-18 * len(both):  # the means differ only by rounding
        return None
    return xy / math.sqrt(xx * yy), float(share.sum() + other_share.sum()) / (2 * len(both))
