"""Allow for which images each participant saw.

Eq. 1 gives every participant's list of images a mean of 0 and an SD of 1. Here each list gets the
mean and SD that it has among all the images, which the images that lists share make known. The
scores and the lists' means and SDs depend on each other, so they are found by iteration.
"""

import math
from dataclasses import replace

import numpy as np

from intricacy.scoring.design import linked_sets, matrix
from intricacy.scoring.groups import Floats, Groups
from intricacy.scoring.nudging import NUDGE, Feedback, Moves, nudges
from intricacy.scoring.standardise import Standardised

MOST_ITERATIONS = 1000
TOLERANCE = 1e-3  # of a score's standard error
REFIT_TOLERANCE = 3e-3
NOISE_SHARES = 1e-6, 0.95  # the least and the most of a rating's variance
SLACK = 0.05  # the share of the pull that stays, where the ratings' own levels speak against it
CONVINCING = 2.0  # the least log likelihood ratio for that; both were chosen by simulation


class Lists:
    """The lists of some canonical ratings. Sets that nobody links are each a study of their own.

    Arrays have a row for each image, participant or set, and a column for each refit.
    """

    def __init__(self, usable: Standardised) -> None:
        from scipy.sparse import csr_array

        self.usable = usable
        ratings, z = usable.ratings, usable.z
        self.seen, self.given = matrix(ratings, np.ones(len(z))), matrix(ratings, z)
        self.n = np.bincount(ratings.image)[:, None]
        self.length = np.bincount(ratings.participant)[:, None]

        self.image_set, self.person_set = linked_sets(ratings)
        self.size = np.bincount(self.image_set)[:, None]
        self.over_images, self.over_people = (
            csr_array((np.ones(len(sets)), (sets, np.arange(len(sets)))))
            for sets in (self.image_set, self.person_set)
        )

        everyone = np.ones(self.length.shape)
        plain = np.asarray(self.given @ everyone) / self.n
        squares = float(np.sum(z * z))
        within = (squares - np.sum(self.n * plain**2)) / max(len(z) - len(plain), 1)
        self.noise = float(np.clip(within * len(z) / squares, *NOISE_SHARES))
        # The squares of the lists' means, had the lists been drawn at random.
        shortfall = 1 / self.length - 1 / self.size[self.person_set]
        self.chance = (1 - self.noise) * np.asarray(self.over_people @ shortfall) + 1e-12

        # Along a chain of lists, the pull can flatten the very differences that would fade it.
        self.grip = 1.0
        pulled = self._solve(plain, everyone, 0, TOLERANCE)
        self.grip = SLACK
        self.scores = self._solve(pulled, everyone, 0, TOLERANCE)
        if not self._explains_levels(self.scores, better_than=pulled):
            self.grip, self.scores = 1.0, pulled
        self.mean, self.sd, self.pull = self._describe(self.scores)

    def adjusted(self) -> Standardised:
        """The z-scores that each participant would have had from rating all of the images."""
        person = self.usable.ratings.participant
        z = self.mean[:, 0][person] + self.sd[:, 0][person] * self.usable.z
        return replace(self.usable, z=z, is_adjusted=True, sets=len(self.size))

    def feedback(self) -> Feedback:
        """The errors of the lists' means and SDs, as they reach the scores."""
        random = np.random.default_rng(0)
        scores = self._totals(self.mean, self.sd) / self.n

        def refit() -> Moves:
            weight = nudges(self.usable.ratings, random)
            prior = NUDGE * random.normal(size=(len(self.n), weight.shape[1]))
            mean, sd, _ = self._describe(self._solve(self.scores, weight, prior, REFIT_TOLERANCE))
            n = np.asarray(self.seen @ weight)
            return Moves(
                self._totals(weight * mean, weight * sd) / n - scores,
                self._totals(weight * self.mean, weight * self.sd) / n - scores,
                np.log(np.mean(sd**2, axis=0) / np.mean(self.sd**2)),
            )

        return Feedback.of(scores[:, 0], self.n[:, 0], self.pull[:, 0], refit)

    def _explains_levels(self, scores: Floats, better_than: Floats) -> bool:
        """Whether the people to whom `scores` give the more complex lists also rated higher.

        It is an independent witness, since z-scores hold nothing of a person's mean rating.
        """
        ratings = self.usable.ratings
        people = Groups(ratings.participant, len(self.length))
        level = people.sum(ratings.value) / people.count
        spread = people.sd(ratings.value - level[ratings.participant]).mean()
        left, otherwise = (
            float(np.var(level - mean[:, 0] * spread / sd.mean()))
            for mean, sd, _ in map(self._describe, (scores, better_than))
        )
        return otherwise > left * math.exp(2 * CONVINCING / len(level))

    def _totals(self, mean: Floats, sd: Floats) -> Floats:
        """Each image's sum of z-scores, after giving the lists these means and SDs."""
        return np.asarray(self.seen @ mean + self.given @ sd)

    def _solve(
        self, scores: Floats, weight: Floats, prior: Floats | int, tolerance: float
    ) -> Floats:
        """The images' weighted means, pulled towards 0, or in a refit towards `prior`."""
        n = self.seen @ weight
        limit = tolerance * math.sqrt(self.noise / self.n.mean())
        previous, run = scores, np.zeros(weight.shape[1])
        for _ in range(MOST_ITERATIONS):
            mean, sd, pull = self._describe(scores)
            total = self._totals(weight * mean, weight * sd)
            new = (total + np.sqrt(pull * self.noise) * prior) / (n + pull)
            new -= (self.over_images @ new / self.size)[self.image_set]
            step, move = new - scores, new - previous
            if np.mean(step * step) < limit**2:
                break
            # Nesterov's momentum, begun anew when it overshoots, for lists that few images link.
            run = np.where(np.sum(n * step * move, axis=0) > 0, run + 1, 0)
            scores, previous = new + run / (run + 3) * move, new
        return np.asarray(new)

    def _describe(self, scores: Floats) -> tuple[Floats, Floats, Floats]:
        """Each list's mean and SD, and the pull towards 0 on each image, in ratings."""
        squares = scores * scores
        mean = np.asarray(self.seen.T @ scores) / self.length
        spread = (self.seen.T @ squares - self.length * mean**2) / (self.length - 1)
        # A person's variance over all the images is 1. What the scores leave of that is noise.
        variance = np.asarray(self.over_images @ squares) / (self.size - 1)
        whole = np.maximum(variance, 1)
        with_noise = np.maximum(spread + (whole - variance)[self.person_set], 0)
        sd = np.sqrt(with_noise / whole[self.person_set])
        # The pull keeps a few ratings' noise from passing for a difference between lists. It
        # fades as the lists prove to differ by more than chance.
        unequal = np.maximum(self.over_people @ mean**2 / self.chance, 1)
        return mean, sd, (self.grip * self.noise / (1 - self.noise) / unequal)[self.image_set]
