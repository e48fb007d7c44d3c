"""How often the 95% intervals hold, in small studies drawn from SAVOIAS.

The category under test plays no part in a built-in recipe's weights, penalty or margin.
"""

from functools import partial

import numpy as np
from scipy.stats import pearsonr, spearmanr
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import SMALL_STUDY, deep_from, small_studies
from benchmarks.harness import DATA, print_table
from intricacy.models import Accuracy, Inputs, Model, load_model
from intricacy.models.pso import PsoLearner
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import accuracy, margin
from intricacy.models.validation import Learner, draw_folds, out_of_fold
from intricacy.tables import read_measures
from training.datasets import Scored, apart_from, patterns, savoias
from training.general import train_general

STUDIES_PER_CATEGORY = 10
POOLED_STUDIES = 100
LEARNERS: dict[str, Learner] = {"pso": partial(PsoLearner, seed=0), "ridge": RidgeLearner}


def validated(learner: Learner, study: Scored) -> tuple[Model, Accuracy]:
    """As `fit`, which would refuse the start here, and which also resamples the weights."""
    folds = draw_folds(np.arange(len(study.scores)), seed=0)
    held_out = out_of_fold(learner, study.inputs, study.scores, folds)
    model = learner(study.inputs)(study.scores)
    model = model.trained_on(study.inputs, margin(held_out - study.scores))
    return model, accuracy(held_out, study.scores, folds)


def covered(model: Model, test: Scored) -> float:
    return float(np.mean(np.abs(model.predict(test.inputs) - test.scores) <= (model.margin or 0)))


def predictions(data: dict[str, Scored]) -> None:
    found: dict[str, list[tuple[float, float]]] = {}
    for category in data.values():
        others = apart_from(category, data.values())
        general, deep = train_general(others, deep=False), train_general(others, deep=True)
        tests = [("general", general, category), ("general-deep", deep, category)]
        for study, rest in small_studies(category, STUDIES_PER_CATEGORY):
            for kind, learner in (*LEARNERS.items(), ("deep", deep_from(deep))):
                tests.append((kind, validated(learner, study)[0], rest))
        for kind, model, test in tests:
            found.setdefault(kind, []).append((covered(model, test), model.margin or 0))

    rows = []
    for kind, results in found.items():
        coverage, margins = np.reshape(results, (len(data), -1, 2)).mean(axis=1).T
        shares = (f"{share:.0%}" for share in (*coverage, coverage.mean()))
        rows.append((f"`{kind}`", *shares, f"{margins.mean():.0f}"))
    print_table(
        f"New images inside their interval: fits to {SMALL_STUDY} images, or to other categories",
        ("", *data, "mean", "half-width"),
        rows,
    )


def shipped(grids: dict[str, Scored]) -> None:
    """The built-in models as they are, against mean ratings from another study's 0-100 slider."""
    tests = []
    for name, grid in grids.items():
        table = read_measures(DATA / "patterns" / name / "expected-scores.csv", ["mean_rating"])
        rows = [table.images.index(image) for image in grid.inputs.names]
        tests.append(Scored(grid.inputs, table.values[rows, 0]))
    models = {name: load_model(name) for name in ("general", "general-deep")}
    print_table(
        "Patterns inside the intervals of the built-in models",
        ("", *grids, "half-width"),
        (
            (f"`{name}`", *(f"{covered(model, test):.0%}" for test in tests), f"{model.margin:.0f}")
            for name, model in models.items()
        ),
    )


def holds(learner: Learner, study: Scored, rest: Scored) -> list[float]:
    model, cv = validated(learner, study)
    predicted = model.predict(rest.inputs)
    truths = (
        (cv.pearson, pearsonr(predicted, rest.scores).statistic),
        (cv.spearman, spearmanr(predicted, rest.scores).statistic),
        (cv.rmse, np.sqrt(np.mean((predicted - rest.scores) ** 2))),
    )
    inside = [estimate.low <= truth <= estimate.high for estimate, truth in truths]
    pearson = float(truths[0][1])
    return [*map(bool, inside), cv.pearson.low > pearson, cv.pearson.value - pearson]


def figures(data: dict[str, Scored]) -> None:
    """Only the pooled categories leave enough other images to know a model's true accuracy."""
    inputs = Inputs.join([category.inputs for category in data.values()])
    real = Scored(inputs, np.concatenate([category.scores for category in data.values()]))
    shuffled = Scored(inputs, np.random.default_rng(0).permutation(real.scores))
    cases = [(kind, learner, real) for kind, learner in LEARNERS.items()]
    cases.append(("deep", partial(RidgeLearner, deep=True), real))
    cases.append(("pso", LEARNERS["pso"], shuffled))
    rows = []
    for kind, learner, pool in cases:
        results = [holds(learner, *split) for split in small_studies(pool, POOLED_STUDIES)]
        *shares, bias = np.mean(results, axis=0)
        name = f"`{kind}`" + (", shuffled scores" if pool is shuffled else "")
        rows.append((name, *(f"{share:.0%}" for share in shares), f"{bias:+.3f}"))
    print_table(
        f"Cross-validated intervals that hold the model's accuracy on all other images, "
        f"in {POOLED_STUDIES} studies of {SMALL_STUDY}",
        ("", "Pearson", "Spearman", "RMSE", "Pearson's too high", "Bias of Pearson"),
        rows,
    )


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        predictions(savoias())
        shipped(patterns())
        figures(savoias())
