"""Ridge regression on standardised measures and, for the deep model, embeddings."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from intricacy.measures import MEASURES
from intricacy.models.features import FEATURES
from intricacy.models.inputs import Inputs
from intricacy.models.model import Model, Term
from intricacy.models.records import Floats, Rows, Singles

# The design is scaled to a total variance of about 1, so one range of penalties serves any.
PENALTIES = np.logspace(-3, 2, 21)
# The penalty is a ratio of two variances, which does not change with the number of images.
TUNING_IMAGES = 400
# Of the deep design's variance. Standardised alone, the embedding's many columns would drown them.
FEATURES_SHARE = 0.1


class RidgeLearner:
    """Prepared for a set of images, then called with their scores.

    Args:
        deep: Use the embeddings and extra features, in place of the measures and extra features.
        start: A deep model to keep as much of as the scores bear out, learning only the rest.
        groups: Sets of images that were scored on separate scales, so that only differences within
            a set mean anything.
        distinct: The rows to choose the penalty on, if others repeat them. A repeated row would
            pass for proof that the scores have no noise, and the penalty would all but vanish.
    """

    def __init__(
        self,
        inputs: Inputs,
        deep: bool = False,
        start: Model | None = None,
        groups: Rows | None = None,
        distinct: Rows | None = None,
    ) -> None:
        self._deep, self._start = deep, start
        self._names = FEATURES if deep else inputs.available([*MEASURES, *FEATURES])
        self._sets = [slice(None)] if groups is None else [groups == g for g in np.unique(groups)]
        values = inputs.matrix(self._names)
        self._limits = list(zip(values.min(axis=0), values.max(axis=0), strict=True))
        share = np.full(len(self._names), (FEATURES_SHARE if deep else 1) / len(self._names))
        design: NDArray[Any] = values
        if deep:
            size = inputs.embedded().shape[1]
            share = np.concatenate([share, np.full(size, 1 / size)])
            design = np.concatenate([values, inputs.embedded()], axis=1, dtype=np.float32)

        varies = np.ptp(design, axis=0) > 1e-6 * np.abs(design[0])  # by more than rounding
        self._mean = design.mean(axis=0, dtype=np.float64)
        design -= self._mean.astype(design.dtype)
        self._sd = np.sqrt(np.einsum("ij,ij->j", design, design) / len(design)).astype(np.float64)
        self._sd[~varies] = 1
        self._gain = np.sqrt(share) * varies
        design *= (self._gain / self._sd).astype(design.dtype)
        self._design = design if groups is None else self._centred(design)

        self._opinion = start.combine(inputs) if start else np.zeros(len(inputs))
        # Solve in the smaller of the two spaces: that of the images, or that of the columns.
        self._dual = design.shape[0] < design.shape[1]
        self._gram = design @ design.T if self._dual else design.T @ design
        rows = np.arange(len(design)) if distinct is None else distinct
        self._sample = rows[np.linspace(0, len(rows) - 1, min(len(rows), TUNING_IMAGES), dtype=int)]
        self._spectrum = self._sample_spectrum()

    def __call__(self, scores: Floats, penalty: float | None = None) -> Model:
        penalties = PENALTIES if penalty is None else np.array([penalty])
        (solution,), (kept,) = self._learn(scores[None], penalties)
        weights = (solution @ self._design if self._dual else solution) * self._gain
        count = len(self._names)
        terms = tuple(
            Term(measure=name, offset=mean, scale=sd, weight=weight, limits=limits)
            for name, mean, sd, weight, limits in zip(
                self._names, self._mean, self._sd, weights, self._limits, strict=False
            )
        )
        embedding = weights[count:] / self._sd[count:]
        intercept = scores.mean() - embedding @ self._mean[count:]
        if self._start and self._start.embedding is not None:
            # The start is linear too, so the two add up to one model.
            terms += tuple(
                term.model_copy(update={"weight": kept * term.weight}) for term in self._start.terms
            )
            embedding = embedding + kept * self._start.embedding
            intercept += kept * (self._start.intercept - self._opinion.mean())
        return Model(
            kind="deep" if self._deep else "ridge",
            terms=terms,
            intercept=intercept,
            embedding=embedding if self._deep else None,
        )

    def predict_each(self, sets: Floats | Singles, new: Inputs) -> Floats:
        """What the model of each row of scores would predict, without making those models."""
        solutions, kept = self._learn(sets, PENALTIES)
        values = new.matrix(self._names).clip(*np.transpose(self._limits))
        design = np.hstack([values, new.embedded()]) if self._deep else values
        columns = ((design - self._mean) * (self._gain / self._sd)).T.astype(solutions.dtype)
        found = solutions @ (self._design @ columns if self._dual else columns)
        found = found + sets.mean(axis=1, keepdims=True)
        if self._start:
            found += np.outer(kept, self._start.combine(new) - self._opinion.mean())
        return np.asarray(found)

    def _learn(self, sets: Floats | Singles, penalties: Floats) -> tuple[NDArray[Any], Floats]:
        """For each row of scores, the solution, and the share of the start that is kept."""
        targets = self._centred(sets.astype(np.float64).T).T
        opinion = self._centred(self._opinion.copy())
        chosen, kept = self._tune(targets[:, self._sample], opinion[self._sample], penalties)
        rests = targets - np.outer(kept, opinion) if self._start else targets
        rests = rests.astype(self._design.dtype, copy=False)
        sides = rests if self._dual else rests @ self._design
        solutions = np.empty_like(sides)
        for penalty in np.unique(chosen).tolist():
            shifted = self._gram.copy()
            shifted.flat[:: len(shifted) + 1] += penalty
            solutions[chosen == penalty] = np.linalg.solve(shifted, sides[chosen == penalty].T).T
        return solutions, kept

    def _centred(self, values: Floats) -> Floats:
        for rows in self._sets:
            values[rows] -= values[rows].mean(axis=0)
        return values

    def _sample_spectrum(self) -> tuple[Floats, Floats]:
        """The eigenvalues and eigenvectors of the sample's kernel, less the constant vector."""
        rows = self._design[self._sample]
        if rows.shape[1] < len(rows):  # Then the columns are far quicker to decompose.
            constant = np.full(len(rows), 1000)  # large, so that it comes out first
            directions, sizes, _ = np.linalg.svd(np.c_[constant, rows - rows.mean(axis=0)])
            return np.pad(sizes[1:] ** 2, (0, len(rows) - len(sizes))), directions[:, 1:]
        kernel = self._gram[np.ix_(self._sample, self._sample)] if self._dual else rows @ rows.T
        kernel = kernel - kernel.mean(axis=0, dtype=np.float64)
        kernel -= kernel.mean(axis=1, keepdims=True)
        # The shift makes the constant vector, which the intercept takes care of, come out first.
        variances, directions = np.linalg.eigh(kernel - 1 / len(kernel))
        return variances[1:].clip(0), directions[:, 1:]

    def _tune(self, targets: Floats, opinion: Floats, penalties: Floats) -> tuple[Floats, Floats]:
        """The penalty, and the share of the start, that make each row of scores most likely.

        This is restricted maximum likelihood, which is steadier on few images than leave-one-out.
        """
        variances, directions = self._spectrum
        y, x = targets @ directions, opinion @ directions
        precision = 1 / (variances[:, None] + penalties)
        information = x**2 @ precision + 1e-300
        kept = x * y @ precision / information
        misfit = np.maximum(y**2 @ precision - kept**2 * information, 1e-300)
        freedom = len(x) - bool(self._start)
        cost = freedom * np.log(misfit) - np.log(precision).sum(axis=0) + np.log(information)
        best = cost.argmin(axis=1)
        return penalties[best], kept[np.arange(len(best)), best]
