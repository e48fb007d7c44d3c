"""How well two studies' scores for the same images agree."""

import numpy as np
from numpy.typing import ArrayLike

from intricacy.models.inputs import Inputs
from intricacy.models.pictures import MIN_PICTURES, Pictures
from intricacy.models.records import Record
from intricacy.models.statistics import Estimate, accuracy


class Agreement(Record):
    """The intervals allow for the choice of images, and take both sets of raters as given."""

    images: int
    pearson: Estimate
    spearman: Estimate
    notes: tuple[str, ...]


def agreement_of(inputs: Inputs, first: ArrayLike, second: ArrayLike) -> Agreement:
    """Two scores for each of `inputs`, which tell what images belong together."""
    ours, theirs = (inputs.checked_scores(scores, MIN_PICTURES) for scores in (first, second))
    pictures = Pictures.of(inputs)
    found = accuracy(ours[None], theirs, np.zeros((1, len(ours)), np.intp), pictures.numbers)
    return Agreement(
        images=len(ours), pearson=found.pearson, spearman=found.spearman, notes=pictures.notes
    )
