"""The errors of an estimator that fits all the images together, found by nudging the raters.

Each participant is made to count a little more or less, at random, and the scores are fitted again.
The scores then move as they would with other participants (the infinitesimal jackknife).
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from intricacy.scoring.groups import Codes, Floats
from intricacy.scoring.ratings import Ratings

NUDGE = 0.5
REFITS = 4, 50  # the fewest and the most
RATINGS_REFITTED = 1_000_000  # in all, if that allows the fewest


def nudges(ratings: Ratings, random: np.random.Generator) -> Floats:
    """How much each participant counts, with a column for each refit."""
    refits = int(np.clip(RATINGS_REFITTED // len(ratings), *REFITS))
    return 1 + NUDGE * random.choice([-1.0, 1.0], (len(ratings.participants), refits))


@dataclass(frozen=True, eq=False)
class Feedback:
    """What fitting the images together adds to the error of a mean of an image's ratings."""

    gain: float  # that error is multiplied, as it comes back through the image's own raters
    passed_on: Floats  # the variance that each score takes from the other images
    stretch: float  # the variance of the logarithm of the scores' variance, from those errors

    @classmethod
    def of(cls, scores: Floats, moved: Floats, directly: Floats, n: Codes) -> Self:
        """From how far the scores moved in each refit, and how far their ratings' means did."""
        gain = float(np.sum(moved * directly) / max(np.sum(directly**2), 1e-300))
        gain = max(gain, 1)
        # The residuals of n ratings show (n - 1) / n of their variance.
        rest = (moved - gain * directly) * np.sqrt(n / np.maximum(n - 1, 1))[:, None] / NUDGE
        rest -= rest.mean(axis=0)
        centred = scores - scores.mean()
        stretch = 2 * np.einsum("i,ij", centred, rest) / max(np.sum(centred**2), 1e-300)
        return cls(gain, np.mean(rest**2, axis=1), float(np.mean(stretch**2)))
