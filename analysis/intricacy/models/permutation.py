"""p-values from shuffling the scores and repeating a cross-validation.

The textbook p-value of a fitted r is false, since the fit chose its parameters to make r large.
The real scores get the same single split and the same quick fit as the shuffled ones, which is all
that the test needs to be exact.
"""

from collections.abc import Callable, Mapping
from itertools import product

import numpy as np

from intricacy.models.inputs import Inputs
from intricacy.models.records import Floats, Rows
from intricacy.models.statistics import within_folds
from intricacy.models.threads import in_threads
from intricacy.models.validation import fold_count

PERMUTATIONS = 999
# A test on a random part of a larger set is still exact. It only has less power.
MAX_PERMUTED_IMAGES = 500

# From training images, rows of scores for them, and test images, to a row of predictions for each.
Trial = Callable[[Inputs, Floats, Inputs], Floats]


class PermutationTest:
    def __init__(
        self, inputs: Inputs, scores: Floats, pictures: Rows, seed: int, permutations: int
    ) -> None:
        rng = np.random.default_rng(seed)
        rows, picture = _sample(pictures, rng)
        self.inputs = inputs.take(rows)
        self._fold = picture % fold_count(picture.max() + 1)
        shuffled = [rows[_shuffle(picture, rng)] for _ in range(permutations)]
        self._sets = scores[np.array([rows, *shuffled])]

    def p_values(self, trials: Mapping[str, Trial]) -> dict[str, float]:
        """How often each predicts shuffled scores as well as the real ones."""
        held_out = {name: np.empty_like(self._sets) for name in trials}

        def hold_out(job: tuple[str, int]) -> None:
            name, fold = job
            held = self._fold == fold
            train, test = (self.inputs.take(np.flatnonzero(rows)) for rows in (~held, held))
            held_out[name][:, held] = trials[name](train, self._sets[:, ~held], test)

        def p_value(predictions: Floats) -> float:
            r = within_folds(predictions, self._sets, self._fold)
            return float(np.mean(r >= r[0] - 1e-9))  # A tie must not be lost to rounding.

        in_threads(hold_out, product(trials, range(self._fold.max() + 1)))
        return dict(zip(trials, in_threads(p_value, held_out.values()), strict=True))


def _sample(pictures: Rows, rng: np.random.Generator) -> tuple[Rows, Rows]:
    """Random rows, spread over as many pictures as can be, and a new number for each one's picture.

    The numbers rise with the rows, and with how many of the rows show the picture.
    """
    rows = rng.permutation(len(pictures))
    rows = rows[pictures[rows].argsort(kind="stable")]
    nth_copy = np.arange(len(rows)) - np.searchsorted(pictures[rows], pictures[rows])
    lot = rng.permutation(pictures.max() + 1)[pictures]
    rows = rows[np.lexsort((lot[rows], nth_copy))[:MAX_PERMUTED_IMAGES]]
    keys = np.bincount(lot[rows])[lot[rows]] * len(pictures) + lot[rows]
    return rows[keys.argsort(kind="stable")], np.unique(np.sort(keys), return_inverse=True)[1]


def _shuffle(picture: Rows, rng: np.random.Generator) -> Rows:
    """Copies share their errors, so a picture's scores move as one, to one with as many copies."""
    copies = np.bincount(picture)
    places = rng.permutation(len(copies))
    return np.lexsort((rng.random(len(picture)), places[picture], copies[picture]))
