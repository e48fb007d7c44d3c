"""Cross-validation: everything that a model learns, it learns again without the held-out images."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intricacy.errors import InputError
from intricacy.models.inputs import Inputs
from intricacy.models.model import Model
from intricacy.models.pictures import NO_THUMBNAILS, Pictures, image_numbers
from intricacy.models.records import Floats, Rows
from intricacy.models.threads import in_threads

FOLDS, MIN_IN_FOLD = 5, 3
MIN_IMAGES = MIN_IN_FOLD * FOLDS

# Training takes two steps, inputs and then scores, so that many sets of scores share the first.
Learner = Callable[[Inputs], Callable[[Floats], Model]]


@dataclass(frozen=True)
class Split:
    """A study's rows in an order that depends only on their values, and their folds in that order.

    Attributes:
        pictures: A number for each row, which it shares with its group and its copies.
    """

    order: Rows
    pictures: Rows
    folds: Rows
    notes: tuple[str, ...]

    @classmethod
    def of(cls, inputs: Inputs, scores: Floats) -> Self:
        numbers = image_numbers(inputs)
        if (different := numbers.max() + 1) < MIN_IMAGES:
            raise InputError(
                f"At least {MIN_IMAGES} images with different measures are needed; "
                f"these {len(inputs)} include only {different}."
            )
        order = np.lexsort((scores, numbers))
        pictures = Pictures.of(inputs.take(order))
        notes = pictures.notes + (() if inputs.fingerprints else (NO_THUMBNAILS,))
        return cls(order, pictures.numbers, draw_folds(pictures.numbers), notes)


def fold_count(pictures: int) -> int:
    """A correlation within a fold of one picture's variants would never compare two pictures."""
    return min(max(pictures // MIN_IN_FOLD, 2), FOLDS)


def draw_folds(numbers: Rows) -> Rows:
    """Repeats by images. Copies share a fold, or a model would be tested on what it has seen.

    The draw takes no seed, so that nobody can try seeds until the figures please.
    """
    count = numbers.max() + 1
    repeats = np.clip(1500 // count, 1, 10)  # The luck of one split matters less in a large set.
    rng = np.random.default_rng(0)
    return np.array([rng.permutation(count)[numbers] % fold_count(count) for _ in range(repeats)])


def out_of_fold(learner: Learner, inputs: Inputs, scores: Floats, folds: Rows) -> Floats:
    """Predict each image from the other folds, for each row of `folds`."""
    predictions = np.empty(folds.shape)

    def hold_out(job: tuple[int, int]) -> None:
        repeat, fold = job
        held = folds[repeat] == fold
        model = learner(inputs.take(np.flatnonzero(~held)))(scores[~held])
        predictions[repeat, held] = model.predict(inputs.take(np.flatnonzero(held)))

    in_threads(hold_out, np.ndindex(len(folds), folds.max() + 1))
    return predictions
