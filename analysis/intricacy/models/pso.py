"""The paper's model: the mean of many swarms' weights for the measures scaled to [0, 1]."""

import numpy as np

from intricacy.measures import PAPER_MEASURES
from intricacy.models.inputs import Inputs
from intricacy.models.logistic import fit_logistic
from intricacy.models.model import Model, make_terms
from intricacy.models.records import Floats, Singles
from intricacy.models.swarm import RUNS_PER_BATCH, Swarm
from intricacy.models.threads import in_threads

RUNS = 1000
# Each fold and resample gets fewer. Their mean is noisier, which can only lower its accuracy.
VALIDATION_RUNS = 16
# Stands for the swarm's stopping short of the optimum, along directions in which little varies.
STAND_IN_PENALTY = 3e-4


class PsoLearner:
    def __init__(self, inputs: Inputs, seed: int, runs: int = VALIDATION_RUNS) -> None:
        self._names = self.measures(inputs)
        self._seeds = np.random.SeedSequence(seed).spawn(runs // RUNS_PER_BATCH)
        values = inputs.matrix(self._names)
        self._low, span = values.min(axis=0), np.ptp(values, axis=0)
        self._varies = span > 0
        self._span = np.where(self._varies, span, 1)
        self._scaled = (values - self._low) / self._span
        self._swarm = Swarm(self._scaled)

    @staticmethod
    def measures(inputs: Inputs) -> tuple[str, ...]:
        return inputs.available(PAPER_MEASURES)

    def __call__(self, scores: Floats) -> Model:
        batches = [self._swarm.run_batch(scores, seed)[0] for seed in self._seeds]
        return self.average(np.concatenate(batches) * self._varies, scores)

    def predict_each(self, sets: Singles, new: Inputs) -> Singles:
        """A stand-in for the 50,000 searches of a permutation test: least squares.

        On shuffled scores, its cross-validated r spreads about as widely as the swarm's or more, so
        p tends to err upwards. `benchmarks.significance` checks that.
        """
        centre = self._scaled.mean(axis=0)
        known = self._scaled - centre
        others = (new.matrix(self._names) - self._low) / self._span - centre
        covariance = known.T @ known / len(known) + STAND_IN_PENALTY * np.eye(len(centre))
        onto_new = np.linalg.solve(covariance, others.T) / len(known)
        return np.asarray(sets @ known.astype(np.float32) @ onto_new.astype(np.float32))

    def search(self, scores: Floats) -> tuple[Floats, Floats]:
        """The weights and the fitness of every run, found on all cores."""
        batches = in_threads(lambda seed: self._swarm.run_batch(scores, seed), self._seeds)
        solutions, fitness = map(np.concatenate, zip(*batches, strict=True))
        return solutions * self._varies, fitness

    def average(self, solutions: Floats, scores: Floats) -> Model:
        weights = solutions.mean(axis=0) + 0.0  # turns -0.0 into 0.0
        return Model(
            kind="pso",
            terms=make_terms(self._names, self._low, self._span, weights),
            logistic=fit_logistic(self._scaled @ weights, scores),
        )
