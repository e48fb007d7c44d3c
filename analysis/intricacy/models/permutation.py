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
from intricacy.models.validation import FOLDS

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
        distinct = np.unique(pictures, return_index=True)[1]  # Copies are not exchangeable.
        rows = rng.permutation(distinct)[:MAX_PERMUTED_IMAGES]
        self.inputs = inputs.take(rows)
        self._fold = np.arange(len(rows)) % FOLDS
        shuffled = [rng.permutation(scores[rows]) for _ in range(permutations)]
        self._sets = np.array([scores[rows], *shuffled])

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

        in_threads(hold_out, product(trials, range(FOLDS)))
        return dict(zip(trials, in_threads(p_value, held_out.values()), strict=True))
