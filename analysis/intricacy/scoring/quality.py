"""Signs of how carefully each participant answered. They inform a decision, and exclude nobody."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np

from intricacy.scoring.estimators import DEFAULT_ESTIMATOR, on_one_scale
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import Codes, Floats, Groups, Mask, ratio
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.standardise import FEWEST_IMAGES, Standardised

FEWEST_PAIRS = 5  # a correlation of fewer says next to nothing
CONSTANT_SHARE = 0.9
HURRIED_MS = 500
AGREEMENT_SHORTFALL = 0.3

FLAGS = {
    "constant": "Gave the same rating to at least 90% of the images.",
    "hurried": "Took under half a second for most images.",
    "disagrees": "Agrees with the others far less than the typical participant does.",
}


@dataclass(frozen=True)
class Quality:
    """A figure is None where there is too little to compute it from."""

    participant: str
    images: int
    agreement: float | None  # Pearson's r with the mean of everyone else, on the scores' scale
    repeats: int
    consistency: float | None  # Pearson's r between the two showings of repeated images
    repeat_difference: float | None  # their mean absolute difference
    median_ms: float | None
    flags: tuple[str, ...]  # keys of FLAGS


def participant_quality(
    ratings: Ratings,
    excluded: Collection[str] = (),
    *,
    only_flagged: bool = False,
    estimator: str | Estimate = DEFAULT_ESTIMATOR,
) -> list[Quality]:
    """One entry per participant who has a rating, sorted by name.

    The `excluded` are compared with the others, but nobody is compared with them. In place of an
    estimator's name, its `Estimate` saves computing that again. It must come from `ratings`, with
    those who are not excluded picked by `select`.
    """
    size = len(ratings.participants)
    first = ratings.first_showings()
    people = Groups(first.participant, size)
    names = set(excluded)
    is_excluded = np.array([name in names for name in ratings.participants], dtype=bool)
    outside = is_excluded[first.participant]
    if isinstance(estimator, Estimate):
        counted = estimator.usable
    else:
        counted = on_one_scale(first.select(~outside) if names else first, estimator)
    agreement, compared = _agreement(counted, first.select(outside))
    disagrees = _disagrees(agreement, compared, ~is_excluded)

    later, earlier = ratings.repeats
    repeaters = Groups(ratings.participant[later], size)
    before, after = ratings.value[earlier], ratings.value[later]

    # A value that fills over half of someone's answers is their median.
    at_median = first.value == people.median(first.value)[first.participant]
    constant = (people.mean(at_median * 1.0) >= CONSTANT_SHARE) & (people.count >= FEWEST_IMAGES)
    median_ms = _median_ms(first)
    raised = {"constant": constant, "hurried": median_ms < HURRIED_MS, "disagrees": disagrees}

    marks = np.column_stack([raised[flag] for flag in FLAGS])
    wanted = marks.any(axis=1) if only_flagged else people.count > 0
    listed = sorted(np.flatnonzero(wanted).tolist(), key=ratings.participants.__getitem__)
    entries = map(
        Quality,
        map(ratings.participants.__getitem__, listed),
        people.count[listed].tolist(),
        _or_none(agreement[listed]),
        repeaters.count[listed].tolist(),
        _or_none(_correlation(repeaters, before, after)[listed]),
        _or_none(repeaters.mean(np.abs(after - before))[listed]),
        _or_none(median_ms[listed]),
        (tuple(compress(FLAGS, row)) for row in marks[listed].tolist()),
    )
    return list(entries)


def _or_none(values: Floats) -> list[float | None]:
    return [None if math.isnan(value) else value for value in values.tolist()]


def _agreement(counted: Standardised, excluded: Ratings) -> tuple[Floats, Codes]:
    """Each person's correlation with the others, and over how many images, coded as `excluded`."""
    ratings, z = counted.ratings, counted.z
    person, image = ratings.participant, ratings.image
    if counted.former_codes:
        person, image = counted.former_codes[0][person], counted.former_codes[1][image]
    weight = np.ones(len(z)) if counted.weight is None else counted.weight[ratings.participant]
    images = Groups(image, len(excluded.images))
    sums, weights = images.sum(weight * z), images.sum(weight)
    # Someone's own rating stays out of the mean, or a small group would seem to agree.
    others = np.concatenate(
        [
            ratio(sums[image] - weight * z, (weights[image] - weight) * (images.count > 1)[image]),
            ratio(sums, weights)[excluded.image],
        ]
    )
    shared = ~np.isnan(others)
    own = np.concatenate([ratings.value, excluded.value])[shared]
    people = Groups(
        np.concatenate([person, excluded.participant])[shared], len(excluded.participants)
    )
    return _correlation(people, own, others[shared]), people.count


def _disagrees(agreement: Floats, images: Codes, counts: Mask) -> Mask:
    """Whether each person's agreement is clearly below the typical."""
    known = agreement[counts & ~np.isnan(agreement)]
    typical = Groups(np.zeros(len(known), np.intp), 1).median(known)[0]
    # Fisher's one-sided 99% bound, so that bad luck on a short list of images raises no flag.
    margin = 2.326 * np.sqrt(ratio(np.ones(len(images)), images - 3))
    at_best = np.tanh(np.arctanh(np.clip(agreement, -0.999999, 0.999999)) + margin)
    return np.asarray((agreement < typical - AGREEMENT_SHORTFALL) & (at_best < typical))


def _correlation(groups: Groups, x: Floats, y: Floats) -> Floats:
    defined = (groups.count >= FEWEST_PAIRS) & groups.varies(x) & groups.varies(y)
    x, y = groups.centre(x), groups.centre(y)
    scale = np.sqrt(groups.sum(x * x)) * np.sqrt(groups.sum(y * y))
    return np.clip(ratio(groups.sum(x * y), scale * defined), -1, 1)


def _median_ms(ratings: Ratings) -> Floats:
    times = np.full(len(ratings), np.nan) if ratings.response_ms is None else ratings.response_ms
    known = ~np.isnan(times)
    return Groups(ratings.participant[known], len(ratings.participants)).median(times[known])
