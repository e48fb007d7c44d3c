"""Train `general` and `general-deep` on SAVOIAS: python -m training.general"""

from collections.abc import Callable, Sequence

import numpy as np

from benchmarks.harness import CHECKOUT
from intricacy.models import Inputs, Logistic, Model, save_model
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import margin, pearson
from training.datasets import Scored, apart_from, savoias

FOLDER = CHECKOUT / "analysis" / "intricacy" / "models" / "pretrained"
# A slope of 1 in the middle. Clipping would instead tie all the images that lie beyond an end.
TO_SCALE = Logistic(left=0, right=100, centre=50, slope=4 / 100)
PENALTIES = (0.1, 0.3, 1, 3, 10)


def train_general(categories: Sequence[Scored], deep: bool) -> Model:
    """These models meet new kinds of image, so their penalty and margin are set for that.

    Both come from predicting each category from the others. The errors of one category lean the
    same way, so a quantile of all of them fails whole categories. The margin suits the worst one.
    """
    correlations, errors = [], []
    for held in categories:
        train = _learner(apart_from(held, categories), deep)
        predicted = np.array([train(penalty).predict(held.inputs) for penalty in PENALTIES])
        correlations.append([pearson(row, held.scores) for row in predicted])
        errors.append(predicted - held.scores)
    best = int(np.mean(correlations, axis=0).argmax())
    model = _learner(categories, deep)(PENALTIES[best])
    return model.trained_on(_pooled(categories), max(margin(of[best]) for of in errors))


def _learner(categories: Sequence[Scored], deep: bool) -> Callable[[float], Model]:
    """Each category has its own scale, so only differences within one are learned."""
    groups = np.repeat(range(len(categories)), [len(category.scores) for category in categories])
    ridge = RidgeLearner(_pooled(categories), deep, groups=groups)
    scores = np.concatenate([category.scores for category in categories])
    on_scale = {"logistic": TO_SCALE, "limits": (0.0, 100.0)}
    return lambda penalty: ridge(scores, penalty).model_copy(update=on_scale)


def _pooled(categories: Sequence[Scored]) -> Inputs:
    return Inputs.join([category.inputs for category in categories])


if __name__ == "__main__":
    data = list(savoias().values())
    save_model(train_general(data, deep=False), FOLDER / "general.json")
    save_model(train_general(data, deep=True), FOLDER / "general-deep.json")
