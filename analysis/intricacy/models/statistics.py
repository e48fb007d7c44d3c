"""How well predictions agree with scores, with intervals for the sampling of the images.

Predictions come as repeats by images, with the fold that each was held out in. Correlations are
taken within folds. Pooling would be biased, since each fold's model has a level and a gain of its
own that depend on the other folds' scores: a model that knows nothing would correlate negatively.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import stdtrit

from intricacy.models.records import Floats, Record, Rows, Singles

CONFIDENCE = 0.95
# Each held-out image also trained the other folds' models, which the jackknife cannot see. For a
# model that fits only noise this doubles the variance, so that is what is allowed for.
SHARED_TRAINING = 2


class Estimate(Record):
    """A value with its 95% interval."""

    value: float
    low: float
    high: float


class Accuracy(Record):
    pearson: Estimate
    spearman: Estimate
    rmse: Estimate


@dataclass(frozen=True)
class Jackknife:
    """A statistic, and its values with each picture, all its images at once, left out in turn."""

    value: float
    without: Floats
    cross_validated: bool

    def __sub__(self, other: "Jackknife") -> "Jackknife":
        return Jackknife(
            self.value - other.value, self.without - other.without, self.cross_validated
        )

    def estimate(
        self,
        forward: Callable[..., Floats] = np.asarray,
        back: Callable[..., Floats] = np.asarray,
        unseen: float = 0,
    ) -> Estimate:
        """The interval is symmetric on the scale that `forward` leads to.

        `unseen` is an SD on that scale, of whatever leaving out a picture does not show.
        """
        count = max(len(self.without), 2)
        variance = (count - 1) * forward(self.without).var() + unseen**2
        variance *= SHARED_TRAINING if self.cross_validated else 1
        reach = stdtrit(count - 1, (1 + CONFIDENCE) / 2) * np.sqrt(variance)
        low, high = back(forward(self.value) + np.array([-reach, reach]))
        return Estimate(value=self.value, low=min(low, self.value), high=max(high, self.value))


def accuracy(
    predictions: Floats, scores: Floats, folds: Rows, pictures: Rows | None = None
) -> Accuracy:
    """Images with the same number in `pictures` belong together: they are one piece of evidence."""
    pictures = np.arange(len(scores)) if pictures is None else pictures
    ranked = np.array([_ranks(row) for row in predictions])
    errors = ((predictions - scores) ** 2).mean(axis=0)
    others = np.maximum(len(errors) - np.bincount(pictures), 1)
    without = np.maximum(errors.sum() - np.bincount(pictures, errors), 0) / others
    rmse = Jackknife(np.sqrt(errors.mean()), np.sqrt(without), bool(folds.any()))
    # Where the repeats' models disagree on an image, the final model is as much a matter of luck,
    # and its squared error may be off by about their variance. The log of the root halves that.
    disagreement = predictions.var(axis=0, ddof=int(len(predictions) > 1)).sum()
    luck = disagreement / (errors.sum() or 1) / 2
    return Accuracy(
        pearson=correlation(predictions, scores, folds, pictures).estimate(_fisher, np.tanh),
        spearman=correlation(ranked, _ranks(scores), folds, pictures).estimate(_fisher, np.tanh),
        rmse=rmse.estimate(lambda value: np.log(value + 1e-300), np.exp, luck),
    )


def fold_shares(predictors: Iterable[Floats | Singles], scores: Singles) -> Floats:
    """What one fold adds to `mean_of_folds`, for each predictor and each of its rows of scores."""

    def centred(rows: NDArray[np.floating]) -> NDArray[np.floating]:
        shifted = rows - rows[:, :1]  # so that a constant leaves no rounding error
        shifted -= shifted.mean(axis=1, keepdims=True)
        return np.asarray(shifted)

    y = centred(scores)
    yy = np.vecdot(y, y)
    sums = [(np.vecdot(x, y), np.vecdot(x, x), yy) for x in map(centred, predictors)]
    return _weighted_r(np.array(sums, np.float64).swapaxes(0, 1))


def mean_of_folds(shares: Floats) -> Floats:
    """From the sum of the folds' weighted r, and the sum of their weights."""
    return _ratio(*shares)


def correlation(
    predictions: Floats, scores: Floats, folds: Rows, pictures: Rows | None = None
) -> Jackknife:
    """The mean of the folds' Pearson r, averaged over the repeats.

    Each fold is weighted by the spread of its scores, which cancels the bias of r in a small fold.
    """
    pictures = np.arange(len(scores)) if pictures is None else pictures
    _, first, sizes = np.unique(pictures, return_index=True, return_counts=True)
    values, without = [], []
    for predicted, row in zip(predictions, folds, strict=True):
        x, y, fold = _centred(predicted, row), _centred(scores, row), row[first]
        own = np.array([np.bincount(pictures, terms) for terms in (x * y, x * x, y * y, x, y)])
        sums = own[:3] @ _membership(fold)
        parts = _weighted_r(sums)
        total = parts.sum(axis=1, keepdims=True)
        # Leaving a picture out also moves its fold's means.
        moved = own[[3, 3, 4]] * own[[4, 3, 4]] / np.maximum(np.bincount(row)[fold] - sizes, 1)
        rest = sums[:, fold] - own[:3] - moved
        rest[np.abs(rest) < 1e-12 * np.abs(sums[:, fold])] = 0
        values.append(mean_of_folds(total))
        without.append(mean_of_folds(total - parts[:, fold] + _weighted_r(rest)))
    return Jackknife(float(np.mean(values)), np.mean(without, axis=0), bool(folds.any()))


def pearson(predictions: Floats, scores: Floats) -> float:
    """Pearson's r, or 0 if either is constant."""
    return correlation(predictions[None], scores, np.zeros((1, len(scores)), np.intp)).value


def margin(errors: Floats, pictures: int | None = None) -> float:
    """How far a new image's prediction may be off: the conformal quantile of held-out errors."""
    level = min(CONFIDENCE * (1 + 1 / (pictures or errors.shape[-1])), 1)
    return float(np.quantile(np.abs(errors), level))


def _membership(fold: Rows) -> Floats:
    return np.eye(fold.max() + 1)[fold]


def _centred(values: Floats, fold: Rows) -> Floats:
    centred = values - (values @ _membership(fold) / np.bincount(fold))[..., fold]
    # What remains of a constant is rounding error, which must not correlate with anything.
    return np.where(np.abs(centred) > 1e-12 * np.abs(values).max(-1, keepdims=True), centred, 0)


def _weighted_r(sums: Floats) -> Floats:
    """From the sums of xy, xx and yy: r times its weight, and the weight."""
    of_x, of_y = np.sqrt(sums[1:].clip(0))
    return np.array([_ratio(sums[0], of_x * of_y) * of_y, of_y])


def _ratio(above: Floats, below: Floats) -> Floats:
    ratio: Floats = np.divide(above, below, out=np.zeros_like(below), where=below > 0)
    return ratio.clip(-1, 1)


def _fisher(r: Floats) -> Floats:
    return np.asarray(np.arctanh(np.clip(r, -1 + 1e-12, 1 - 1e-12)))


def _ranks(values: Floats) -> Floats:
    """Ties share their mean rank. Importing scipy.stats for this would take longer than a fit."""
    _, which, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.asarray(counts.cumsum() - (counts - 1) / 2)[which]
