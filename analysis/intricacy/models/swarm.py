"""Particle swarm optimisation of the paper's fitness (Eq. 5 and 6).

A particle holds one weight per measure, then the logistic's centre and slope. The particles of
several runs lie side by side in the processor's vector lanes. Nothing is summed across lanes, so
the result depends neither on their width nor on the number of threads.
"""

import numpy as np
from numba.np.unsafe.ndarray import to_fixed_tuple
from numpy.typing import NDArray

from intricacy.measures.compiled import compiled
from intricacy.models.logistic import MAX_SLOPE, MIN_SLOPE, sigmoid
from intricacy.models.records import Floats, Singles

PARTICLES = 32
ITERATIONS = 100
INERTIA = 0.729
PULL = 1.494  # towards the particle's own best position, and towards the swarm's
MAX_CENTRE = 3.0  # in standard deviations of the combination
RUNS_PER_BATCH = 8
# In a larger set, each batch searches on a random sample of its own, and its particles' best
# positions are then judged on all the images. The mean of the runs still draws on every image.
MAX_SEARCHED_IMAGES = 2000

_LANES = PARTICLES * RUNS_PER_BATCH
_WEIGHTS = 11  # Fixed, so that the sum over measures unrolls. Missing measures are zero columns.
_CENTRE, _SLOPE, _COORDINATES = _WEIGHTS, _WEIGHTS + 1, _WEIGHTS + 2


class Swarm:
    """The search for weights in [-1, 1] whose combination of `measures` best fits the scores."""

    def __init__(self, measures: Floats) -> None:
        self._measures = measures
        self._prepared = _centred(measures)

    def run_batch(
        self, scores: Floats, seed: np.random.SeedSequence, iterations: int = ITERATIONS
    ) -> tuple[Floats, Floats]:
        """The best weights and fitness of each of `RUNS_PER_BATCH` independent runs."""
        rng = np.random.default_rng(seed)
        start = rng.random((_COORDINATES, _LANES), np.float32)
        states = rng.integers(1, 2**32, _LANES, np.uint32)
        whole = (*self._prepared, _unit(scores))
        if len(scores) <= MAX_SEARCHED_IMAGES:
            best, fitness = _fly(*whole, start, states, iterations)
        else:
            rows = rng.choice(len(scores), MAX_SEARCHED_IMAGES, replace=False)
            sample = (*_centred(self._measures[rows]), _unit(scores[rows]))
            best, _ = _fly(*sample, start, states, iterations)
            fitness = _fitness(*whole, best)
        leaders = fitness.reshape(-1, PARTICLES).argmax(axis=1) + np.arange(0, _LANES, PARTICLES)
        weights = best[: self._measures.shape[1], leaders].T
        return weights.astype(np.float64, order="C"), fitness[leaders].astype(np.float64)


def _centred(measures: Floats) -> tuple[Singles, Singles]:
    """The measures less their means, and their covariance."""
    centred = np.zeros((len(measures), _WEIGHTS))
    centred[:, : measures.shape[1]] = measures - measures.mean(axis=0)
    return centred.astype(np.float32), (centred.T @ centred / len(centred)).astype(np.float32)


def _unit(scores: Floats) -> Singles:
    deviations = scores - scores.mean()
    return np.asarray(deviations / (np.linalg.norm(deviations) or 1), np.float32)


@compiled
def _fitness(x: Singles, covariance: Singles, y: Singles, position: Singles) -> Singles:
    """Pearson's r for every particle, given centred measures, and centred scores of length 1."""
    variance = np.full(_LANES, 1e-12, np.float32)
    for j in range(_WEIGHTS):
        for k in range(_WEIGHTS):
            for lane in range(_LANES):
                variance[lane] += covariance[j, k] * position[j, lane] * position[k, lane]

    # Everything that the hot loop touches is in one array of known shape, so that the compiler
    # can see that nothing overlaps. After the weights: the offset, three sums, least, greatest.
    work = np.zeros((_WEIGHTS + 6, _LANES), np.float32)
    offset, total, squares, products = _WEIGHTS, _WEIGHTS + 1, _WEIGHTS + 2, _WEIGHTS + 3
    least, greatest = _WEIGHTS + 4, _WEIGHTS + 5
    for lane in range(_LANES):
        gain = position[_SLOPE, lane] / np.sqrt(abs(variance[lane]))
        for k in range(_WEIGHTS):
            work[k, lane] = position[k, lane] * gain
        work[offset, lane] = -position[_SLOPE, lane] * position[_CENTRE, lane]
    for image in range(len(y)):
        row: tuple[float, ...] = to_fixed_tuple(x[image], _WEIGHTS)  # type: ignore[call-arg]
        score = y[image]
        for lane in range(_LANES):
            argument = work[offset, lane]
            for k in range(_WEIGHTS):
                argument += work[k, lane] * row[k]
            value = sigmoid(argument)
            work[total, lane] += value
            work[squares, lane] += value * value
            work[products, lane] += value * score
            work[least, lane] = min(work[least, lane], argument)
            work[greatest, lane] = max(work[greatest, lane], argument)

    fitness = np.empty(_LANES, np.float32)
    for lane in range(_LANES):
        spread = work[squares, lane] - work[total, lane] ** 2 / np.float32(len(y))
        centre_in_range = work[least, lane] < 0 < work[greatest, lane]
        fitness[lane] = work[products, lane] / np.sqrt(spread) if centre_in_range else -1
    return fitness


@compiled
def _fly(
    x: Singles,
    covariance: Singles,
    y: Singles,
    start: Singles,
    states: NDArray[np.uint32],
    iterations: int,
) -> tuple[Singles, Singles]:
    """Each particle's best position, and its fitness."""
    low, high = np.full(_COORDINATES, -1, np.float32), np.ones(_COORDINATES, np.float32)
    # The slope stays positive. Otherwise w and -w would fit equally well, and average to nothing.
    low[_SLOPE], high[_SLOPE] = MIN_SLOPE, MAX_SLOPE
    low[_CENTRE], high[_CENTRE] = -MAX_CENTRE, MAX_CENTRE
    position = np.empty((_COORDINATES, _LANES), np.float32)
    for k in range(_COORDINATES):
        for lane in range(_LANES):
            position[k, lane] = low[k] + (high[k] - low[k]) * start[k, lane]
    velocity = np.zeros((_COORDINATES, _LANES), np.float32)
    best, best_fitness = position.copy(), np.full(_LANES, -2, np.float32)
    leaders = np.empty(RUNS_PER_BATCH, np.intp)
    lead = np.empty(_LANES, np.float32)

    for _ in range(iterations):
        fitness = _fitness(x, covariance, y, position)
        for k in range(_COORDINATES):
            for lane in range(_LANES):
                here, before = position[k, lane], best[k, lane]
                best[k, lane] = here if fitness[lane] > best_fitness[lane] else before
        for run in range(RUNS_PER_BATCH):
            leaders[run] = run * PARTICLES
            for lane in range(run * PARTICLES, (run + 1) * PARTICLES):
                best_fitness[lane] = max(best_fitness[lane], fitness[lane])
                if best_fitness[lane] > best_fitness[leaders[run]]:
                    leaders[run] = lane
        for k in range(_COORDINATES):
            for run in range(RUNS_PER_BATCH):
                lead[run * PARTICLES : (run + 1) * PARTICLES] = best[k, leaders[run]]
            _move(position[k], velocity[k], best[k], lead, states, low[k], high[k])
    return best, best_fitness


@compiled
def _move(
    position: Singles,
    velocity: Singles,
    best: Singles,
    lead: Singles,
    states: NDArray[np.uint32],
    low: float,
    high: float,
) -> None:
    """Move one coordinate of every particle. It rebounds from a bound, or it would stick there."""
    for lane in range(len(position)):
        # One step of Marsaglia's xorshift generator gives both random pulls, 16 bits each.
        state = states[lane]
        state = np.uint32(state ^ np.uint32(state << 13))
        state = np.uint32(state ^ (state >> 17))
        state = np.uint32(state ^ np.uint32(state << 5))
        states[lane] = state
        own = np.float32(np.int32(state >> 16)) * (best[lane] - position[lane])
        shared = np.float32(np.int32(state & 0xFFFF)) * (lead[lane] - position[lane])
        step = np.float32(INERTIA) * velocity[lane] + np.float32(PULL / 2**16) * (own + shared)
        free = position[lane] + step
        position[lane] = min(max(free, low), high)
        velocity[lane] = step if position[lane] == free else np.float32(-0.5) * step
