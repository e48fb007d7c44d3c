"""Cross-validation: everything that a model learns, it learns again without the held-out images."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.models.features import FEATURES
from intricacy.models.fingerprints import copies_among
from intricacy.models.inputs import Inputs
from intricacy.models.model import Model
from intricacy.models.records import Floats, Rows
from intricacy.models.threads import in_threads
from intricacy.tables import listing

FOLDS, MIN_IN_FOLD = 5, 3
MIN_IMAGES = MIN_IN_FOLD * FOLDS
NO_THUMBNAILS = (
    "From measures alone, a resized, mirrored or cropped copy passes for another image, which "
    "would flatter the model. The images, or a whole table from `intricacy measure`, reveal them."
)

# Training takes two steps, inputs and then scores, so that many sets of scores share the first.
Learner = Callable[[Inputs], Callable[[Floats], Model]]


@dataclass(frozen=True)
class Split:
    """A study's rows in an order that depends only on their values, and their folds in that order.

    Attributes:
        pictures: A number for each row, which it shares with its copies, mirror images and crops.
    """

    order: Rows
    pictures: Rows
    folds: Rows
    notes: tuple[str, ...]

    @classmethod
    def of(cls, inputs: Inputs, scores: Floats, seed: int) -> Self:
        numbers = image_numbers(inputs)
        if (different := numbers.max() + 1) < MIN_IMAGES:
            raise InputError(
                f"At least {MIN_IMAGES} images with different measures are needed; "
                f"these {len(inputs)} include only {different}."
            )
        order = np.lexsort((scores, numbers))
        pictures, notes = group_copies(inputs.take(order))
        return cls(order, pictures, draw_folds(pictures, seed), notes)


def group_copies(inputs: Inputs) -> tuple[Rows, tuple[str, ...]]:
    """Number the different pictures, and say which images show the same one."""
    numbers = image_numbers(inputs)
    if not inputs.fingerprints:
        return numbers, (NO_THUMBNAILS,)
    first, second = numbers[copies_among(tuple(inputs.fingerprints))]
    if not len(first):
        return numbers, ()
    from scipy.sparse import coo_array, csgraph

    links = coo_array((np.ones(len(first)), (first, second)), (numbers.max() + 1,) * 2)
    groups = csgraph.connected_components(links, directed=False)[1]
    # Left whole, these would leave too little to train on, or too few groups for the folds.
    too_many = (np.bincount(groups) > max(len(groups) // FOLDS, 1))[groups][numbers]
    labels = np.where(too_many, -1 - numbers, groups[numbers])
    pictures = np.unique(labels, return_inverse=True)[1]

    names, notes = np.array(inputs.names), []
    if len(shared := np.flatnonzero(np.bincount(pictures) > 1)):
        sets = (f"({listing(sorted(names[pictures == one]), 3)})" for one in shared)
        notes.append(
            "Images that look like copies, mirror images or crops of one picture are kept "
            f"together, and count as one in the intervals: {listing(sets)}."
        )
    if too_many.any():
        notes.append(
            f"{too_many.sum():,} images look like variants of a few pictures, too many to keep "
            f"together: {listing(sorted(names[too_many]))}. The figures speak for further "
            "variants, and may flatter the model on new pictures."
        )
    return pictures, tuple(notes)


def image_numbers(inputs: Inputs) -> Rows:
    """Number the images in the order of their measures. Copies of an image share a number.

    Whatever is drawn by these numbers is the same however the rows are named or ordered.
    """
    if not (measures := inputs.available(MEASURES) or inputs.available(FEATURES)):
        raise InputError(f"A fit needs at least one of the measures {', '.join(MEASURES)}.")
    values = inputs.matrix(measures)
    return np.unique(values.astype(np.float32), axis=0, return_inverse=True)[1].ravel()


def fold_count(pictures: int) -> int:
    """A correlation within a fold of one picture's variants would never compare two pictures."""
    return min(max(pictures // MIN_IN_FOLD, 2), FOLDS)


def draw_folds(numbers: Rows, seed: int) -> Rows:
    """Repeats by images. Copies share a fold, or a model would be tested on what it has seen."""
    count = numbers.max() + 1
    repeats = np.clip(1500 // count, 1, 10)  # The luck of one split matters less in a large set.
    rng = np.random.default_rng(seed)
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
