"""How often a prediction's interval holds the score, for each category of SAVOIAS.

The category under test plays no part in a built-in recipe's weights, penalty or margin.
"""

from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.accuracy import SMALL_STUDY, deep_from, small_studies
from benchmarks.harness import DATA, print_table
from intricacy.models import Model, load_model
from intricacy.models.pso import PsoLearner
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import margin
from intricacy.models.validation import Learner, draw_folds, out_of_fold
from intricacy.tables import read_measures
from training.datasets import Scored, apart_from, patterns, savoias
from training.general import train_general

STUDIES_PER_CATEGORY = 10
LEARNERS: dict[str, Learner] = {"pso": partial(PsoLearner, seed=0), "ridge": RidgeLearner}


def validated(learner: Learner, study: Scored) -> Model:
    """As `fit`, which would refuse the start here, and which also resamples the weights."""
    folds = draw_folds(np.arange(len(study.scores)))
    held_out = out_of_fold(learner, study.inputs, study.scores, folds)
    model = learner(study.inputs)(study.scores)
    return model.trained_on(study.inputs, margin(held_out - study.scores))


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
                tests.append((kind, validated(learner, study), rest))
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


if __name__ == "__main__":
    with threadpool_limits(1, "blas"):
        predictions(savoias())
        shipped(patterns())
