"""p-values from shuffling the scores and repeating the whole cross-validation.

The textbook p-value of a fitted r is false, since the fit chose its parameters to make r large.
Each shuffle gets all the images and the same folds, in every repeat, as the r that is tested.
"""

from collections.abc import Callable, Sequence

import numpy as np

from intricacy.models.inputs import Inputs
from intricacy.models.records import Floats, Rows, Singles
from intricacy.models.statistics import fold_shares, mean_of_folds
from intricacy.models.threads import in_threads

PERMUTATIONS = 999

# From training images, rows of scores for them, and test images, to a row of predictions for each.
# A row's level and gain do not matter, since no correlation depends on them.
Trial = Callable[[Inputs, Singles, Inputs], Floats | Singles]


def shuffles(scores: Floats, pictures: Rows, count: int, seed: int) -> Singles:
    """Rows of standardised scores. A picture's move as one, to a picture with as many images."""
    rng, sets = np.random.default_rng(seed), np.empty((count, len(scores)), np.float32)
    standard = ((scores - scores.mean()) / scores.std()).astype(np.float32)
    by_picture, sizes = pictures.argsort(kind="stable"), np.bincount(pictures)[pictures]
    for size in np.unique(sizes):
        rows = by_picture[sizes[by_picture] == size].reshape(-1, size)
        places = rng.permuted(np.tile(np.arange(len(rows), dtype=np.int32), (count, 1)), axis=1)
        moved = standard[rows][places]
        sets[:, rows] = rng.permuted(moved, axis=2) if size > 1 else moved
    return sets


def cross_validated(trials: Sequence[Trial], inputs: Inputs, sets: Singles, folds: Rows) -> Floats:
    """The cross-validated Pearson r, as trials by rows of scores."""

    def hold_out(job: tuple[int, int]) -> Floats:
        repeat, fold = job
        known, new = np.flatnonzero(folds[repeat] != fold), np.flatnonzero(folds[repeat] == fold)
        given = inputs.take(known), sets.take(known, axis=1), inputs.take(new)
        return fold_shares((trial(*given) for trial in trials), sets.take(new, axis=1))

    shares = np.array(in_threads(hold_out, np.ndindex(len(folds), folds.max() + 1)))
    by_repeat = shares.reshape(len(folds), -1, *shares.shape[1:]).sum(axis=1)
    return np.asarray(np.mean([mean_of_folds(sums) for sums in by_repeat], axis=0))


def p_value(r: float, by_chance: Floats) -> float:
    """How often shuffled scores were predicted as well, with the real ones counted in."""
    as_good = np.count_nonzero(by_chance >= r - 1e-6)  # A tie must not be lost to rounding.
    return float((1 + as_good) / (1 + len(by_chance)))
