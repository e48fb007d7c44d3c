"""Allow for which images each participant saw.

Eq. 1 gives every participant's list of images a mean of 0 and an SD of 1. Here each list gets the
mean and SD that it has among all the images, which the images that lists share make known. The
scores and the lists' means and SDs depend on each other, so they are found by iteration.
"""

import numpy as np

from intricacy.scoring.design import linked_sets, matrix
from intricacy.scoring.groups import Floats
from intricacy.scoring.standardise import Standardised

MOST_ITERATIONS = 1000
TOLERANCE = 1e-4  # in z, and far below any score's standard error
NOISE_SHARES = 1e-6, 0.95


class Lists:
    """The lists of canonical ratings. Sets that nobody links are each a study of their own."""

    def __init__(self, usable: Standardised) -> None:
        from scipy.sparse import csr_array

        ratings, z = usable.ratings, usable.z
        self.seen, self.given = matrix(ratings, np.ones(len(z))), matrix(ratings, z)
        self.length = np.bincount(ratings.participant)[:, None]
        self.image_set, self.person_set = linked_sets(ratings)
        self.images_in, self.people_in = (
            csr_array((np.ones(len(sets)), (sets, np.arange(len(sets)))))
            for sets in (self.image_set, self.person_set)
        )
        self.size = np.bincount(self.image_set)[:, None]
        # How far the means of lists drawn at random would scatter, for scores of variance 1.
        self.chance = self.people_in @ (1 / self.length - 1 / self.size[self.person_set])
        n = np.bincount(ratings.image)
        squares = float(np.sum(z * z))
        within = squares - np.sum(np.bincount(ratings.image, z) ** 2 / n)
        self.noise = float(
            np.clip(within / max(len(z) - len(n), 1) * len(z) / squares, *NOISE_SHARES)
        )

    def place(self) -> tuple[Floats, Floats]:
        """The mean and the SD of each participant's list, as a column."""
        scores = np.zeros((len(self.image_set), 1))
        return self._solve(scores, np.ones((len(self.person_set), 1)), scores)

    def _solve(self, scores: Floats, weight: Floats, jitter: Floats) -> tuple[Floats, Floats]:
        n = self.seen @ weight
        previous, run = scores, np.zeros(scores.shape[1])
        for _ in range(MOST_ITERATIONS):
            mean, sd, pull = self._lists(scores)
            total = self.seen @ (weight * mean) + self.given @ (weight * sd)
            new = (total + np.sqrt(pull * self.noise) * jitter) / (n + pull)
            new -= (self.images_in @ new / self.size)[self.image_set]
            step, move = new - scores, new - previous
            if np.abs(step).max() < TOLERANCE:
                break
            run = np.where(np.sum(n * step * move, axis=0) > 0, run + 1, 0)
            scores, previous = new + run / (run + 3) * move, new
        return mean, sd

    def _lists(self, scores: Floats) -> tuple[Floats, Floats, Floats]:
        squares = scores * scores
        variance = self.images_in @ squares / (self.size - 1)
        mean = self.seen.T @ scores / self.length
        spread = (self.seen.T @ squares - self.length * mean**2) / (self.length - 1)
        # A person's SD over all the images is 1. What the scores leave of that is their noise.
        whole = np.maximum(variance, 1)
        sd = np.sqrt(
            np.maximum(spread + (whole - variance)[self.person_set], 0) / whole[self.person_set]
        )
        expected = (1 - self.noise) * self.chance + 1e-12
        unequal = np.maximum(self.people_in @ mean**2 / expected, 1)
        pull = self.noise / (1 - self.noise) / unequal
        return mean, sd, pull[self.image_set]
