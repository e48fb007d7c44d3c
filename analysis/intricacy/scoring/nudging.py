"""The errors of an estimator that fits all the images together, found by nudging the raters.

Each participant is made to count more or less, at random, and the scores are fitted again. They
then move as they would with other participants, as in a bootstrap with random weights.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from intricacy.scoring.groups import Codes, Floats
from intricacy.scoring.ratings import Ratings

NUDGE = 0.5
AT_ONCE = 2, 50  # the fewest and the most refits
WORK_AT_ONCE = 1_000_000  # in ratings, and an image or a participant costs as much as five
ENOUGH = 24  # refits, where the errors that are passed on matter
MATTERS = 0.25  # of the other errors' variance


def nudges(ratings: Ratings, random: np.random.Generator) -> Floats:
    """How much each participant counts, with a column for each refit."""
    work = len(ratings) + 5 * (len(ratings.images) + len(ratings.participants))
    refits = int(np.clip(WORK_AT_ONCE // work, *AT_ONCE))
    return np.asarray(random.choice([1 - NUDGE, 1 + NUDGE], (len(ratings.participants), refits)))


class Moves(NamedTuple):
    """How far things moved, with a column for each refit."""

    scores: Floats
    means: Floats  # of each image's ratings, left on the scale that they had
    noise: Floats  # the logarithm of its variance


@dataclass(frozen=True, eq=False)
class Feedback:
    """What fitting the images together adds to the error of a mean of an image's ratings."""

    gain: float  # that error is multiplied, as it comes back through the image's own raters
    passed_on: Floats  # the variance that each score takes from the other images
    hidden: float  # its mean, as far as it adds to the variance between the scores
    stretch: float  # the variance of the logarithm of signal over noise, from those errors

    @classmethod
    def of(cls, scores: Floats, n: Codes, pull: Floats, refit: Callable[[], Moves]) -> Self:
        """`pull` draws each image towards 0, in ratings. `refit` nudges anew at each call."""
        moves = refit()
        own = max(float(np.mean(moves.means**2)), np.finfo(float).tiny)
        gain = max(float(np.mean(moves.scores * moves.means)) / own, 1)
        matters = np.mean((moves.scores - gain * moves.means) ** 2) > MATTERS * gain**2 * own
        batches = math.ceil(ENOUGH / len(moves.noise)) if matters else 1

        # The residuals of n ratings show (n - 1) / n of their variance.
        full_size = np.sqrt(n / np.maximum(n - 1, 1))[:, None] / NUDGE
        centred = scores - scores.mean()
        passed_on, stretch = np.zeros(len(n)), 0.0
        for batch in range(batches):
            moves = refit() if batch else moves
            rest = (moves.scores - gain * moves.means) * full_size
            rest -= rest.mean(axis=0)
            passed_on += np.mean(rest**2, axis=1) / batches
            signal = 2 * np.einsum("i,ij", centred, rest) / (np.sum(centred**2) or 1)
            stretch += float(np.mean((signal - moves.noise / NUDGE) ** 2)) / batches
        # The pull's own error takes from the scores' variance, where noise adds to it.
        hidden = float(np.mean(passed_on * (n / (n + pull)) ** 2))
        return cls(gain, passed_on, hidden, stretch)
