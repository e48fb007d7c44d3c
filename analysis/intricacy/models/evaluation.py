"""Test a model on another set of images, as the paper's Experiments 2 and 4 do."""

import numpy as np
from numpy.typing import ArrayLike

from intricacy.errors import InputError
from intricacy.models.inputs import Inputs
from intricacy.models.logistic import Logistic, fit_logistic
from intricacy.models.model import Model
from intricacy.models.pictures import NO_THUMBNAILS, Pictures, group_leaders
from intricacy.models.records import Numbers, Record
from intricacy.models.sizes import size_notes
from intricacy.models.statistics import Estimate, accuracy, pearson
from intricacy.tables import listing

MIN_TEST_IMAGES = 5  # one more than the logistic has parameters
RELATIVE = "Predictions are relative to this set of {count:,} images, and mean nothing outside it."


class Evaluation(Record):
    """Arrays follow the order of `names`: the images that the figures are from.

    Attributes:
        pearson: Of the model unchanged, as `spearman` is.
        pearson_refit: With `logistic` fitted to these scores, which is the paper's figure.
        seen: The images that the model was trained on, and the rest of their groups.
    """

    names: tuple[str, ...]
    scores: Numbers
    combination: Numbers
    predictions: Numbers
    pearson: Estimate
    spearman: Estimate
    pearson_refit: float
    logistic: Logistic
    seen: tuple[str, ...]
    notes: tuple[str, ...]


def evaluate(
    model: Model, inputs: Inputs, scores: ArrayLike, include_seen: bool = False
) -> Evaluation:
    """The model's training images would flatter it, so they and their groups are left out."""
    scores = inputs.checked_scores(scores, MIN_TEST_IMAGES)
    leaders = group_leaders(inputs)
    trained = np.isin(leaders, leaders[model.has_seen(inputs)])
    seen = tuple(inputs.names[row] for row in np.flatnonzero(trained).tolist())
    notes = []
    if seen and include_seen:
        notes.append(
            f"The model was trained on {len(seen):,} of these images, or on ones much like them, "
            "which flatters it."
        )
    elif seen:
        if len(inputs) - len(seen) < MIN_TEST_IMAGES:
            raise InputError(
                f"The model was trained on {len(seen):,} of these {len(inputs):,} images, or on "
                f"ones much like them, and those are left out. A test needs at least "
                f"{MIN_TEST_IMAGES} others."
            )
        notes.append(
            f"Left out, as seen in training ({len(seen):,}): {listing(seen)}. That includes "
            "any image that looks like a copy, mirror image or crop of a training image"
            f"{', and the rest of its group' if len(set(leaders)) < len(inputs) else ''}."
        )
        inputs = inputs.take(np.flatnonzero(~trained))
        scores = inputs.checked_scores(scores[~trained], MIN_TEST_IMAGES)
    if model.relative:
        notes.append(RELATIVE.format(count=len(inputs)))
    elif not (model.fingerprints and inputs.fingerprints):
        notes.append(NO_THUMBNAILS)
    if None not in (model.max_side, inputs.max_side) and model.max_side != inputs.max_side:
        notes.append("These images were measured at another size limit than the model's.")

    combination, predictions = model.combine(inputs), model.predict(inputs)
    logistic = fit_logistic(combination, scores)
    pictures = Pictures.of(inputs)
    notes += size_notes(inputs.names, inputs.sizes) + pictures.notes
    one_fold = np.zeros((1, len(scores)), np.intp)
    found = accuracy(predictions[None], scores, one_fold, pictures.numbers)
    if found.pearson.value < 0:
        notes.append("Predictions fall as scores rise. The refitted logistic hides that sign.")
    return Evaluation(
        names=tuple(inputs.names),
        scores=scores,
        combination=combination,
        predictions=predictions,
        pearson=found.pearson,
        spearman=found.spearman,
        pearson_refit=pearson(logistic(combination), scores),
        logistic=logistic,
        seen=seen,
        notes=tuple(notes),
    )
