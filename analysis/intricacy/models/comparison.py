"""Set models and single measures side by side, on the same folds."""

from collections.abc import Iterable
from functools import partial

from intricacy.measures import MEASURES
from intricacy.models import pso
from intricacy.models.fitting import KINDS, Fit, Kind, deep_start, learner_for, train
from intricacy.models.inputs import Inputs
from intricacy.models.logistic import Logistic, fit_logistic, nearest_curves
from intricacy.models.model import Model, Term
from intricacy.models.permutation import PERMUTATIONS, Trial, cross_validated, p_value, shuffles
from intricacy.models.records import Floats, Record, Singles
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import Accuracy, Estimate, accuracy, correlation, pearson
from intricacy.models.threads import one_blas_thread
from intricacy.models.validation import Learner, Split, out_of_fold

BASELINES = ("feature_congestion", "subband_entropy")


class Contender(Record):
    """A kind of model, or a single measure with its logistic.

    Attributes:
        difference: The cross-validated Pearson r of the first contender, minus this one's.
        p: How often shuffled scores were predicted as well as `cv.pearson` says.
        logistic: Of a single measure, fitted to all the images.
    """

    name: str
    train_pearson: float
    cv: Accuracy
    difference: Estimate | None
    p: float | None
    logistic: Logistic | None


class Comparison(Record):
    """The fitted model, the other kinds that the inputs allow, and then the measures."""

    contenders: tuple[Contender, ...]
    folds: int
    repeats: int
    permutations: int
    permuted_images: int
    notes: tuple[str, ...] = ()


@one_blas_thread()
def compare(
    fitted: Fit,
    inputs: Inputs,
    measures: Iterable[str] = MEASURES,
    permutations: int = PERMUTATIONS,
) -> Comparison:
    """Compare a fit with its rivals. `inputs` are those that it was fitted to.

    With no permutations, there are no p-values.
    """
    seed, own = fitted.seed, fitted.model.kind
    split = Split.of(inputs, fitted.scores)
    inputs, scores, folds = inputs.take(split.order), fitted.scores[split.order], split.folds
    start, notes = (None, ()) if inputs.embeddings is None else deep_start(inputs)
    possible = {"pso": pso.PsoLearner.measures(inputs), "deep": inputs.embeddings is not None}
    kinds = sorted((kind for kind in KINDS if possible.get(kind, True)), key=own.__ne__)
    measures = inputs.available(measures)

    predictors = {name: predictor(name, inputs, seed, start) for name in (*kinds, *measures)}
    by_chance: dict[str, Floats] = {}
    if permutations:
        sets = shuffles(scores, split.pictures, permutations, seed)
        found = cross_validated([trial for _, trial in predictors.values()], inputs, sets, folds)
        by_chance = dict(zip(predictors, found, strict=True))
    reference = fitted.out_of_fold[:, split.order]
    own_r = correlation(reference, scores, folds, split.pictures)

    def contender(name: str, model: Model) -> Contender:
        learner, _ = predictors[name]
        held_out = reference if name == own else out_of_fold(learner, inputs, scores, folds)
        gap = own_r - correlation(held_out, scores, folds, split.pictures)
        cv = fitted.cv if name == own else accuracy(held_out, scores, folds, split.pictures)
        return Contender(
            name=name,
            train_pearson=pearson(model.predict(inputs), scores),
            cv=cv,
            difference=None if name == own else gap.estimate(),
            p=p_value(cv.pearson.value, by_chance[name]) if permutations else None,
            logistic=None if name in KINDS else model.logistic,
        )

    contenders = [contender(own, fitted.model)]
    for kind in kinds[1:]:
        contenders.append(
            contender(kind, train(kind, predictors[kind][0], inputs, scores, seed)[0])
        )
    contenders += [contender(name, _SingleMeasure(name, inputs)(scores)) for name in measures]
    return Comparison(
        contenders=tuple(contenders),
        folds=fitted.folds,
        repeats=len(folds),
        permutations=permutations,
        permuted_images=len(inputs),
        notes=notes,
    )


def predictor(name: str, inputs: Inputs, seed: int, start: Model | None) -> tuple[Learner, Trial]:
    """How a kind of model or a single measure learns the real scores, and many shuffled ones."""
    for kind in KINDS:
        if kind == name:
            return learner_for(kind, inputs, seed, start), _trial(kind, seed, start)
    return partial(_SingleMeasure, name), partial(_single_trial, name)


class _SingleMeasure:
    def __init__(self, name: str, inputs: Inputs) -> None:
        self._terms = (Term(measure=name, offset=0, scale=1, weight=1),)
        self._values = inputs.matrix([name])[:, 0]

    def __call__(self, scores: Floats) -> Model:
        return Model(kind="measure", terms=self._terms, logistic=fit_logistic(self._values, scores))


def _trial(kind: Kind, seed: int, start: Model | None) -> Trial:
    def trial(known: Inputs, sets: Singles, new: Inputs) -> Floats | Singles:
        if kind == "pso":
            return pso.PsoLearner(known, seed).predict_each(sets, new)
        ridge = (
            RidgeLearner(known, deep=True, start=start) if kind == "deep" else RidgeLearner(known)
        )
        return ridge.predict_each(sets, new)

    return trial


def _single_trial(name: str, known: Inputs, sets: Singles, new: Inputs) -> Singles:
    return nearest_curves(known.matrix([name])[:, 0], sets, new.matrix([name])[:, 0])
