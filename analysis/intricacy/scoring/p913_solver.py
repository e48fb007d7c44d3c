"""Solve the rater model by alternating projection.

The method is that of Li, Bampis, Janowski and Katsavounidis (2020), "A Simple Model for Subject
Behavior in Subjective Experiments".
"""

import numpy as np

from intricacy.scoring.design import matrix
from intricacy.scoring.groups import Floats
from intricacy.scoring.ratings import Ratings

MOST_ITERATIONS = 5000
ROUNDING = 1e-8  # of the ratings' variance: a rater's noise below this is rounding error
TOLERANCE = 1e-8  # of the ratings' SD


class Solver:
    """Its arrays have a row for each image or participant, and a column for each refit."""

    def __init__(self, ratings: Ratings) -> None:
        self.ratings, self.centre = ratings, ratings.value.mean()
        person, value = ratings.participant, ratings.value - self.centre
        # The sums that an iteration needs are products with these, so it makes no pass of its own.
        self.seen, self.given = matrix(ratings, np.ones(len(value))), matrix(ratings, value)
        self.rated, self.sums, self.squares = (
            np.bincount(person, values)[:, None] for values in (None, value, value**2)
        )
        self.n = np.bincount(ratings.image)
        # With few raters per image, or few images per rater, the plain likelihood peaks where one
        # person seems free of noise and sets the scores alone. So nobody counts as less noisy than
        # a share of the median rater: 0.8 with three raters or images, a harmless 0.3 with twenty.
        self.least = 2 / min(np.median(self.rated), np.median(self.n))
        _, variance = self._raters((np.bincount(ratings.image, value) / self.n)[:, None])
        self.floor = max(float(self.least * np.median(variance)), ROUNDING * float(value.var()))

    def fit(self, start: Floats) -> tuple[Floats, Floats, Floats]:
        """The scores, and each rater's bias and weight."""
        tolerance = TOLERANCE * float(self.ratings.value.std())
        score, bias, weight = self.solve(start, np.ones(self.rated.shape), tolerance)
        return score[:, 0] + bias.mean(), bias[:, 0] - bias.mean(), weight[:, 0]

    def solve(
        self, start: Floats, counts: Floats, tolerance: float, iterations: int = MOST_ITERATIONS
    ) -> tuple[Floats, ...]:
        """As `fit`, for each column of `counts`: how many times each participant counts."""
        score = previous = start[:, None] - self.centre
        run = np.zeros(counts.shape[1])
        for _ in range(iterations):
            bias, variance = self._raters(score)
            weight = counts / np.maximum(variance, self.floor)
            total = self.seen @ weight
            projected = (self.given @ weight - self.seen @ (weight * bias)) / total
            step = projected - score
            # Among very many raters a few weights drift on and on, to no effect that matters.
            if np.mean(np.abs(step) > tolerance) < 0.05:
                break
            # Nesterov's momentum, begun anew when it overshoots. Without it, a design that links
            # its images only through a chain of raters takes tens of thousands of iterations.
            move, previous = projected - previous, projected
            run = np.where(np.sum(total * step * move, axis=0) > 0, run + 1, 0)
            score = projected + run / (run + 3) * move
        return projected + self.centre, bias, weight

    def _raters(self, score: Floats) -> tuple[Floats, Floats]:
        """Each rater's bias, and the variance of their noise."""
        bias = (self.sums - self.seen.T @ score) / self.rated
        squares = self.squares - 2 * (self.given.T @ score) + self.seen.T @ score**2
        return bias, squares / self.rated - bias**2
