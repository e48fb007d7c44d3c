"""Studies drawn from a population of raters, real or simulated, under several designs."""

from dataclasses import dataclass

import numpy as np

from intricacy.scoring import Ratings, estimate, reliability_of, score
from intricacy.tables import read_ratings

ANCHORS = 5


@dataclass(frozen=True)
class Population:
    grid: np.ndarray  # a row for each rater, and a column for each image

    @classmethod
    def read(cls, path):
        ratings = read_ratings(path).first_showings()
        grid = np.zeros((len(ratings.participants), len(ratings.images)))
        grid[ratings.participant, ratings.image] = ratings.value
        return cls(grid)

    @classmethod
    def simulated(cls, random, images=54, raters=2000):
        """People differ in their bias, in how much of the scale they use, and in their noise."""
        scale, noise = random.lognormal(0, [[[0.3]], [[0.25]]], (2, raters, 1))
        seen = random.normal(0, 15, images) + 12 * noise * random.normal(size=(raters, images))
        return cls(random.normal(50, 10, (raters, 1)) + scale * seen)

    def study(self, random, participants, design):
        """Of participants drawn with replacement."""
        return self._rated(random, random.integers(len(self.grid), size=participants), design)

    def vast_study(self, random, design, participants=4000):
        """In which each rater takes part equally often, with each of two lists."""
        copies = 2 * max(participants // len(self.grid) // 2, 1)
        return self._rated(random, np.repeat(np.arange(len(self.grid)), copies), design)

    def _rated(self, random, raters, design):
        person, image = np.nonzero(design(random, len(raters), self.grid.mean(axis=0)))
        names = [f"{index:04}" for index in range(max(len(raters), self.grid.shape[1]))]
        images = names[: self.grid.shape[1]]
        return Ratings(
            names[: len(raters)], images, person, image, self.grid[raters[person], image]
        )


def complete(random, participants, means):
    return np.ones((participants, len(means)), dtype=bool)


def subsets(each):
    def design(random, participants, means):
        return random.random((participants, len(means))).argsort(axis=1) < each

    return design


def uneven(random, participants, means):
    """People rate from a fifth of the images to all, and some images are shown far more often."""
    popularity = np.linspace(0.5, 1.5, len(means))
    return (
        random.random((participants, len(means)))
        < random.uniform(0.3, 1, (participants, 1)) * popularity
    )


def two_lists(random, participants, means):
    """One list has the simpler images and one the more complex. They share five of all kinds."""
    ranks = means.argsort().argsort()
    shared = np.isin(ranks, np.linspace(0, len(means) - 1, ANCHORS + 2).round()[1:-1])
    return ((ranks < len(means) / 2) == np.arange(participants)[:, None] % 2) | shared


@dataclass(frozen=True)
class Checked:
    """How the figures of many studies compare with those of a vast one."""

    scores_covered: float
    true_reliability: float  # the mean squared r of a study's scores with the vast study's
    mean_estimate: float
    reliability_covered: float


def check(random, populations, participants, design, estimator, studies):
    """Of this many studies from each population."""
    covered, true, estimates, inside = [], [], [], []
    for population in populations:
        vast = score(population.vast_study(random, design), estimator=estimator).score
        squares, found = [], []
        for _ in range(studies):
            fitted = estimate(population.study(random, participants, design), estimator=estimator)
            scores = fitted.scores
            truth = vast[list(map(int, scores.images))]
            covered += list(((scores.ci_low < truth) & (truth < scores.ci_high))[scores.count > 1])
            squares.append(np.corrcoef(scores.score, truth)[0, 1] ** 2)
            found.append(reliability_of(fitted))
        true += squares
        estimates += [each.split_half for each in found]
        inside += [each.split_half_low < np.mean(squares) < each.split_half_high for each in found]
    return Checked(*(float(np.mean(each)) for each in (covered, true, estimates, inside)))
