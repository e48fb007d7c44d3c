"""Fit a model of any kind, and find out how good it is."""

from functools import partial
from typing import Literal, get_args

from numpy.typing import ArrayLike

from intricacy.errors import InputError
from intricacy.measures import PAPER_MEASURES
from intricacy.models.catalogue import load_model
from intricacy.models.inputs import Inputs
from intricacy.models.model import Model
from intricacy.models.pso import RUNS, PsoLearner
from intricacy.models.records import Floats, Integers, Numbers, Record
from intricacy.models.ridge import RidgeLearner
from intricacy.models.sizes import size_notes
from intricacy.models.statistics import Accuracy, accuracy, margin, pearson
from intricacy.models.threads import one_blas_thread
from intricacy.models.validation import FOLDS, MIN_IMAGES, Learner, Split, out_of_fold
from intricacy.models.weights import Weight, weights_of
from intricacy.versions import FIT_VERSION as FIT_VERSION

Kind = Literal["pso", "ridge", "deep"]
KINDS: tuple[Kind, ...] = get_args(Kind)


class Runs(Record):
    """The fitness that the swarm's independent runs reached."""

    count: int
    mean: float
    sd: float
    min: float
    max: float


class Fit(Record):
    """A model, and the evidence for it. Arrays follow the order of `names`.

    Attributes:
        combination: The linear combination, before any logistic.
        predictions: Of the images that the model was fitted to, and so flattering.
        out_of_fold: Repeats by images, each predicted by a model fitted without it.
        notes: What the reader must be told along with the figures.
        held_out_in: Repeats by images: the fold, from 0, of each prediction in `out_of_fold`.
        pictures: A number for each image, which it shares with its group and its copies.
            A fit that was stored by version 0.2 or earlier has neither of these two.
    """

    version: Literal[1] = 1
    model: Model
    seed: int
    names: tuple[str, ...]
    scores: Numbers
    combination: Numbers
    predictions: Numbers
    out_of_fold: Numbers
    train_pearson: float
    cv: Accuracy
    runs: Runs | None
    weights: tuple[Weight, ...]
    notes: tuple[str, ...]
    folds: int = FOLDS
    held_out_in: Integers | None = None
    pictures: Integers | None = None


@one_blas_thread()
def fit(inputs: Inputs, scores: ArrayLike, kind: Kind = "pso", seed: int = 0) -> Fit:
    """Fit a model to one score per image, and cross-validate it.

    The result depends on neither the names, the order of the images, nor the number of cores.
    The seed is for the swarm and the resamples.
    """
    if kind not in KINDS:
        raise InputError(f"There is no kind of model '{kind}'. Choose from: {', '.join(KINDS)}.")
    scores = inputs.checked_scores(scores, MIN_IMAGES)
    start, notes = deep_start(inputs) if kind == "deep" else (None, ())
    learner = learner_for(kind, inputs, seed, start)
    split = Split.of(inputs, scores)
    ordered, targets = inputs.take(split.order), scores[split.order]
    model, runs, run_sd = train(kind, learner, ordered, targets, seed)
    held_out = out_of_fold(learner, ordered, targets, split.folds)
    weights: tuple[Weight, ...] = ()
    if kind != "deep":
        weights = weights_of(model, run_sd, ordered, targets, split.pictures, seed)
    if start:  # What the start has seen, this model has seen.
        model = model.model_copy(update={"fingerprints": start.fingerprints})
    model = model.trained_on(ordered, margin(held_out - targets, split.pictures.max() + 1))
    as_given = split.order.argsort()
    return Fit(
        model=model,
        seed=seed,
        names=tuple(inputs.names),
        scores=scores,
        combination=model.combine(inputs),
        predictions=model.predict(inputs),
        out_of_fold=held_out[:, as_given],
        train_pearson=pearson(model.predict(ordered), targets),
        cv=accuracy(held_out, targets, split.folds, split.pictures),
        runs=runs,
        weights=weights,
        notes=size_notes(inputs.names, inputs.sizes) + notes + split.notes,
        folds=int(split.folds.max()) + 1,
        held_out_in=split.folds[:, as_given],
        pictures=split.pictures[as_given],
    )


def learner_for(kind: Kind, inputs: Inputs, seed: int, start: Model | None) -> Learner:
    if kind == "deep":
        return partial(RidgeLearner, deep=True, start=start)
    if kind == "ridge":
        return RidgeLearner
    if not PsoLearner.measures(inputs):
        raise InputError(f"The pso model needs at least one of: {', '.join(PAPER_MEASURES)}.")
    return partial(PsoLearner, seed=seed)


def deep_start(inputs: Inputs) -> tuple[Model | None, tuple[str, ...]]:
    """The pretrained head for a deep model, or else why it cannot be used."""
    start = load_model("general-deep")
    if not inputs.fingerprints:
        reason = "with no fingerprints, there is no telling whether it has seen these images"
    elif count := start.has_seen(inputs).sum():
        reason = f"it has seen {count:,} of these images, which would make every figure false"
    else:
        return start, ()
    return None, (f"The deep model was fitted without the general-deep start: {reason}.",)


def train(
    kind: Kind, learner: Learner, inputs: Inputs, scores: Floats, seed: int
) -> tuple[Model, Runs | None, Floats | None]:
    if kind != "pso":
        return learner(inputs)(scores), None, None
    pso = PsoLearner(inputs, seed, RUNS)
    solutions, fitness = pso.search(scores)
    runs = Runs(
        count=RUNS,
        mean=fitness.mean(),
        sd=fitness.std(ddof=1),
        min=fitness.min(),
        max=fitness.max(),
    )
    return pso.average(solutions, scores), runs, solutions.std(axis=0, ddof=1)
