"""How well another group of participants would reproduce the scores."""

import math
from bisect import bisect_left
from dataclasses import dataclass, replace

import numpy as np

from intricacy.scoring.design import linked_sets
from intricacy.scoring.estimators import DEFAULT_ESTIMATOR, OUTLIER_SD, estimate
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import Codes
from intricacy.scoring.halves import noise_ratio
from intricacy.scoring.icc import intraclass_correlations
from intricacy.scoring.lists import Lists
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.reliability_interval import interval
from intricacy.scoring.standardise import Standardised

TARGET = 0.9
FEWEST_SHARED_IMAGES = 5
UNDISTORTED = 0.95  # the least share of the scores' variance that needs no warning
UNEQUAL_LISTS = (
    "Participants saw lists of images that differ in complexity, and plain z-scores erase that "
    "difference, however reliable they are. The adjusted estimator allows for it."
)


@dataclass(frozen=True)
class Reliability:
    participants: int
    images: int
    ratings_per_image: float  # the mean
    split_half: float  # with the Spearman-Brown correction; at least 0
    split_half_low: float  # its 95% interval
    split_half_high: float
    icc_single: float  # ICC(2,1) of the raw ratings
    icc_average: float  # ICC(2,k)
    # The Pearson r with the scores that a perfect predictor can expect. None while agreement could
    # be chance, and where the scores are not on one scale.
    ceiling: float | None
    more_participants: int | None  # to reach 0.9; None while agreement could be chance
    # Above 1, the images fall into sets that no participant links, and scores from different sets
    # are not on one scale, however reliable each is.
    separate_sets: int
    unequal_lists: bool = False  # whether `UNEQUAL_LISTS` is true of the scores


def reliability(
    ratings: Ratings, outlier_sd: float = OUTLIER_SD, estimator: str = DEFAULT_ESTIMATOR
) -> Reliability | None:
    """That of `score` with the same arguments. None until five images have two ratings each."""
    return reliability_of(estimate(ratings, outlier_sd, estimator))


def reliability_of(found: Estimate) -> Reliability | None:
    usable = replace(found.usable, z=found.pseudovalues).canonical()
    per_image = np.bincount(usable.ratings.image)
    is_shared = np.count_nonzero(per_image > 1) >= FEWEST_SHARED_IMAGES
    if not is_shared or (noise := noise_ratio(usable)) is None:
        return None
    # Both halves have the hidden errors, and would pass them off as differences between images.
    size, spread = float(np.mean(1 / per_image)), float(found.scores.score.var(ddof=1))
    hidden = found.hidden / spread if spread else 0.0
    split_half = min(max(1 / (1 + noise * size) - hidden, 0.0), 1.0)
    noise = (1 / split_half - 1) / size if split_half else math.inf
    low, high = interval(usable, noise, hidden, found.stretch)

    single, average = intraclass_correlations(usable.ratings)
    sets = usable.sets or int(linked_sets(usable.ratings)[0].max()) + 1
    is_distorted = low > 0 and _undistorted(found.usable) < min(low, UNDISTORTED)
    has_ceiling = low > 0 and sets == 1 and not is_distorted
    return Reliability(
        participants=usable.participants,
        images=len(per_image),
        ratings_per_image=float(per_image.mean()),
        split_half=split_half,
        split_half_low=low,
        split_half_high=high,
        icc_single=single,
        icc_average=average,
        ceiling=math.sqrt(split_half) if has_ceiling else None,
        more_participants=_more_needed(noise, per_image, usable.participants) if low > 0 else None,
        separate_sets=sets,
        unequal_lists=is_distorted,
    )


def _undistorted(usable: Standardised) -> float:
    """The share of variance that mean z-scores have in common with adjusted ones.

    New participants with the same lists would reproduce the rest, but it is not in the images.
    """
    if usable.is_adjusted or usable.is_complete:
        return 1.0
    plain = usable.canonical()
    image, adjusted = plain.ratings.image, Lists(plain).adjusted()
    means = [np.bincount(image, each.z) / np.bincount(image) for each in (plain, adjusted)]
    return float(np.corrcoef(means[0], means[1])[0, 1] ** 2)


def _more_needed(noise: float, per_image: Codes, participants: int) -> int:
    """Newcomers are taken to be like the others, and to spread their ratings evenly."""
    each_adds = per_image.mean() / participants

    def is_enough(newcomers: int) -> bool:
        return bool(1 / (1 + noise * np.mean(1 / (per_image + newcomers * each_adds))) >= TARGET)

    return bisect_left(range(10**9), True, key=is_enough)
