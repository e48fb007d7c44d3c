"""How much a model's weights owe to the choice of images."""

import numpy as np

from intricacy.models.inputs import Inputs
from intricacy.models.model import Model
from intricacy.models.pso import PsoLearner
from intricacy.models.records import Floats, Record, Rows
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import CONFIDENCE
from intricacy.models.threads import in_threads

RESAMPLES = 100


class Weight(Record):
    """A weight, with its SD over the swarm's runs, and its spread over resampled images."""

    measure: str
    value: float
    run_sd: float | None
    resample_sd: float
    low: float
    high: float

    @property
    def stable(self) -> bool:
        """Whether 95% of the resamples agree on its sign."""
        return self.low > 0 or self.high < 0


def weights_of(
    model: Model, run_sd: Floats | None, inputs: Inputs, scores: Floats, pictures: Rows, seed: int
) -> tuple[Weight, ...]:
    """Fit a swarm or ridge model again to bootstrap samples of the pictures."""
    count = pictures.max() + 1

    def refit(drawn: Rows) -> list[float]:
        rows = np.arange(len(scores)).repeat(np.bincount(drawn, minlength=count)[pictures])
        if model.kind == "pso":
            refitted = PsoLearner(inputs.take(rows), seed)(scores[rows])
        else:
            distinct = np.unique(rows, return_index=True)[1]
            refitted = RidgeLearner(inputs.take(rows), distinct=distinct)(scores[rows])
        return [term.weight for term in refitted.terms]

    samples = np.random.default_rng(seed).integers(count, size=(RESAMPLES, count))
    resampled = np.array(in_threads(refit, samples))
    # NumPy's default quantiles of 100 values would enclose only 93% of their distribution.
    tails = [(1 - CONFIDENCE) / 2, (1 + CONFIDENCE) / 2]
    low, high = np.quantile(resampled, tails, axis=0, method="weibull")
    return tuple(
        Weight(
            measure=term.measure,
            value=term.weight,
            run_sd=None if run_sd is None else run_sd[index],
            resample_sd=resampled[:, index].std(ddof=1),
            low=low[index],
            high=high[index],
        )
        for index, term in enumerate(model.terms)
    )
