"""A fitted model: everything needed to predict, as plain versioned JSON."""

from collections.abc import Iterable
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, NonNegativeFloat, NonNegativeInt, PositiveFloat

from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.models.backbone import EMBEDDING_SIZE
from intricacy.models.features import FEATURES
from intricacy.models.fingerprints import (
    Fingerprint,
    featureless,
    measured_before,
    seen_before,
)
from intricacy.models.inputs import Inputs
from intricacy.models.logistic import Logistic
from intricacy.models.records import Floats, Mask, Numbers, Record
from intricacy.versions import EMBEDDING_VERSION as EMBEDDING_VERSION
from intricacy.versions import FEATURES_VERSION as FEATURES_VERSION
from intricacy.versions import FINGERPRINT_VERSION as FINGERPRINT_VERSION

# With fewer, the least and greatest value of each measure are too much a matter of luck.
MIN_RELATIVE_IMAGES = 10

INPUT_VERSIONS = {
    **{name: measure.version for name, measure in MEASURES.items()},
    **dict.fromkeys(FEATURES, FEATURES_VERSION),
    "embedding": EMBEDDING_VERSION,
    "fingerprint": FINGERPRINT_VERSION,
}


class Term(Record):
    """Adds weight * (measure - offset) / scale, with the measure kept within any limits."""

    measure: str
    offset: float
    scale: PositiveFloat
    weight: float
    limits: tuple[float, float] | None = None


class Model(Record):
    """A linear combination of an image's measures and embedding, then a logistic if there is one.

    Attributes:
        relative: Each measure is scaled to [0, 1] over the set being predicted.
        margin: The distance from its score that 95% of held-out predictions stayed within.
        limits: The ends of the scale, which an interval does not pass.
        max_side: The size limit at which images are to be measured, if it is known.
        input_versions: The definitions of the inputs that it was fitted to.
        fingerprints: Of the training images, if the fit had them.
        training_measures: Recognise the training images in a table, which has no fingerprints.
    """

    format: Literal["intricacy-model"] = "intricacy-model"
    version: Literal[1] = 1
    kind: Literal["pso", "ridge", "deep", "measure"]
    terms: Annotated[tuple[Term, ...], Field(min_length=1)]
    intercept: float = 0.0
    logistic: Logistic | None = None
    relative: bool = False
    margin: NonNegativeFloat | None = None
    limits: tuple[float, float] | None = None
    max_side: NonNegativeInt | None = None
    input_versions: dict[str, int] = {}
    embedding: Numbers | None = None
    fingerprints: tuple[Fingerprint, ...] = ()
    training_measures: dict[str, Annotated[tuple[float, ...], Field(min_length=1)]] = {}

    @property
    def measures(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(term.measure for term in self.terms))

    def combine(self, inputs: Inputs) -> Floats:
        """The linear combination (Eq. 3), before the logistic."""
        values = inputs.matrix([term.measure for term in self.terms])
        if self.relative:
            values = _scaled_over_the_set(values)
        low, high, offset, scale, weight = np.array(
            [(*(t.limits or (-np.inf, np.inf)), t.offset, t.scale, t.weight) for t in self.terms]
        ).T
        combination: Floats = self.intercept + (values.clip(low, high) - offset) / scale @ weight
        if self.embedding is None:
            return combination
        # Unlike a matrix product, this makes no float64 copy of the embeddings.
        combination += np.einsum("ij,j->i", inputs.embedded(), self.embedding)
        return combination

    def predict(self, inputs: Inputs) -> Floats:
        """Complexity, on the scale of the scores that the model was fitted to."""
        combination = self.combine(inputs)
        return self.logistic(combination) if self.logistic else combination

    def interval(self, prediction: float) -> tuple[float, float] | None:
        """Where the score lies for 95% of new images like the training images."""
        if self.margin is None:
            return None
        low, high = self.limits or (-np.inf, np.inf)
        return max(prediction - self.margin, low), min(prediction + self.margin, high)

    def has_seen(self, inputs: Inputs) -> Mask:
        """Which of the images the model was trained on, by thumbnail or else by measures."""
        seen, unsure = np.zeros(len(inputs), np.bool_), np.ones(len(inputs), np.bool_)
        if self.fingerprints and inputs.fingerprints:
            seen = seen_before(inputs.fingerprints, self.fingerprints)
            unsure = featureless(inputs.fingerprints)
        if self.training_measures and unsure.any():
            known = np.transpose(list(self.training_measures.values()))
            seen |= unsure & measured_before(inputs.matrix(list(self.training_measures)), known)
        return seen

    def trained_on(self, inputs: Inputs, margin: float) -> "Model":
        """Add what a saved model must know of its training images."""
        used = [*self.measures, "fingerprint", *(["embedding"] if self.kind == "deep" else [])]
        return self.model_copy(
            update={
                "margin": margin,
                "max_side": inputs.max_side,
                "input_versions": {name: INPUT_VERSIONS[name] for name in used},
                "fingerprints": tuple(sorted({*self.fingerprints, *(inputs.fingerprints or ())})),
                "training_measures": {
                    name: tuple(float(f"{value:.9g}") for value in inputs.measures[name].tolist())
                    for name in self.measures[: len(MEASURES)]
                },
            }
        )

    def check_usable(self) -> None:
        """Refuse a model whose inputs this version of the package would compute differently."""
        changed = [name for name in self.measures if name not in INPUT_VERSIONS] + [
            name for name, used in self.input_versions.items() if INPUT_VERSIONS.get(name) != used
        ]
        if self.embedding is not None and self.embedding.shape != (EMBEDDING_SIZE,):
            changed.append("embedding")
        if len(set(map(len, self.training_measures.values()))) > 1:
            raise InputError("The model is damaged: its training_measures differ in length.")
        if changed:
            raise InputError(
                f"The model was fitted to another definition of {changed[0]} than this version "
                "of Intricacy has. Fit it again, or use the version that made it."
            )


def make_terms(
    measures: Iterable[str], offsets: Floats, scales: Floats, weights: Floats
) -> tuple[Term, ...]:
    return tuple(
        Term(measure=measure, offset=offset, scale=scale, weight=weight)
        for measure, offset, scale, weight in zip(measures, offsets, scales, weights, strict=True)
    )


def check_relative_set(count: int) -> None:
    if count < MIN_RELATIVE_IMAGES:
        raise InputError(
            f"The paper's models need at least {MIN_RELATIVE_IMAGES} images, and this set has "
            f"{count}. The paper does not give its measures' ranges, so they are scaled over "
            "the set itself. The model 'general' works on any number."
        )


def _scaled_over_the_set(values: Floats) -> Floats:
    check_relative_set(len(values))
    span = np.ptp(values, axis=0)
    scaled: Floats = (values - values.min(axis=0)) / np.where(span > 0, span, 1)
    return scaled
