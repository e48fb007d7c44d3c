"""How far the scores of the rater model would move with other raters.

The recommendation's own formula takes each rater's noise and bias as known, and these raters as
the only ones. That makes its intervals far too narrow.
"""

from dataclasses import dataclass, replace

import numpy as np

from intricacy.scoring.design import matrix
from intricacy.scoring.groups import Floats, ratio
from intricacy.scoring.nudging import nudges
from intricacy.scoring.p913_solver import MOST_ITERATIONS, Solver
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.scores import t_quantile

NOISE_DRAWS = 20
FEW_RATINGS = 20  # from this many, half of a rater's weight is taken for luck
POOLED_RATINGS = 16  # the weight of everyone's noise in an estimate of one person's
REFIT_ITERATIONS = 50
REFIT_TOLERANCE = 0.01  # of a score's standard error


@dataclass(frozen=True, eq=False)
class Errors:
    variance: Floats  # of each score beside the others
    disorder: Floats  # the part of it that does not merely stretch the scale
    degrees: float


def errors_of(
    solver: Solver, score: Floats, residual: Floats, weight: Floats, share: Floats
) -> Errors:
    from threadpoolctl import threadpool_limits

    ratings = solver.ratings
    person = ratings.participant
    rated = np.bincount(person)
    shared = solver.n[ratings.image] > 1
    freedom = max(1 - solver.least**2, 0)  # of the weights, which two raters do not have at all
    # A residual is too small by the pull of its own rating on the score, and on the bias. Where
    # weights rest on few ratings, a small residual has also earned itself a larger share.
    luck = freedom * (FEW_RATINGS / (rated + FEW_RATINGS))[person]
    noise = residual / np.where(shared, 1 - share, 1) ** ((1 + luck) / 2)
    squares = np.bincount(person, noise**2)
    degrees = np.bincount(person, shared) * (1 - 1 / rated)
    # A bad rater should not widen every interval, but a weight from few ratings is mostly luck.
    influence = (np.bincount(person, share) / rated) ** (rated / (rated + FEW_RATINGS))
    pooled = np.sum(influence * squares) / np.sum(influence * degrees)
    of_raters = (squares + POOLED_RATINGS * pooled) / (degrees + POOLED_RATINGS)
    with threadpool_limits(1):  # more threads only wait for each other, and change the last bits
        variance = _with_biases(ratings, weight, share, of_raters)
    independent = ratings.value - residual + noise * _signs(np.random.default_rng(0), len(noise))
    tolerance = REFIT_TOLERANCE * float(np.sqrt(variance.mean()))
    in_all, in_order = _sway(solver, score, independent, tolerance) ** freedom
    # What the sway adds is known only as well as these few raters show it.
    swayed = 1 - 1 / in_all
    joint = 1 / ((1 - swayed) ** 2 / max(degrees.sum(), 1) + swayed**2 / max(len(rated) / 3, 1))
    return Errors(variance * in_all, variance * in_order, float(joint))


def margins(errors: Errors, bias: Floats) -> Floats:
    """Half the width of each score's 95% interval.

    Other raters would have another mean bias, which would move all of the scores alike.
    """
    level = bias.var(ddof=1) / len(bias)
    total = errors.variance + level
    # Satterthwaite's degrees of freedom for a sum of two variances.
    joint = ratio(total**2, errors.variance**2 / errors.degrees + level**2 / (len(bias) - 1))
    quantile = t_quantile(np.nan_to_num(joint, nan=1).round().astype(np.intp))
    return np.asarray(quantile * np.sqrt(total))


def _sway(solver: Solver, score: Floats, independent: Floats, tolerance: float) -> Floats:
    """The factors by which raters who share a taste enlarge the variance, and the disorder.

    They agree, so they gain weight, and the scores follow whichever such group happens to be the
    larger. A factor compares how the scores follow a nudge to the raters with how they would if
    everyone's noise were independent.
    """
    counts = nudges(solver.ratings, np.random.default_rng(0))
    variances = []
    for model in (solver, Solver(replace(solver.ratings, value=independent))):
        refits = model.solve(score, counts, tolerance, REFIT_ITERATIONS)[0]
        refits -= refits.mean(axis=0)
        scale = refits.std(axis=0)
        rescaled = refits * np.nan_to_num(ratio(np.full(len(scale), scale.mean()), scale))
        variances.append(np.array([each.var(axis=1).mean() for each in (refits, rescaled)]))
    return np.fmax(ratio(*variances), 1)


def _signs(random: np.random.Generator, size: int) -> Floats:
    return random.integers(2, size=size, dtype=bool) * 2.0 - 1


def _with_biases(ratings: Ratings, weight: Floats, share: Floats, variance: Floats) -> Floats:
    """Each score's variance, with the errors that the biases pass on from image to image.

    They pile up where few raters link the images. Their exact size takes the inverse of a matrix
    of raters by raters, so it is estimated by solving for the biases of pure noise.
    """
    from scipy.sparse import diags_array
    from scipy.sparse.linalg import aslinearoperator, cg

    person = ratings.participant
    shares, weights = matrix(ratings, share), matrix(ratings, weight[person])
    own_weight = weight * np.bincount(person)
    # A shift of all biases alike changes nothing, so the equations need a nudge to be solvable.
    diagonal = aslinearoperator(diags_array(own_weight * (1 + 1e-9)))
    normal = diagonal - aslinearoperator(weights.T) @ aslinearoperator(shares)
    scaling, sd = diags_array(1 / own_weight), np.sqrt(variance)[person]
    random, passed_on = np.random.default_rng(0), np.zeros(len(ratings.images))
    for _ in range(NOISE_DRAWS):
        noise = sd * _signs(random, len(sd))
        means = np.bincount(ratings.image, share * noise)
        pull = weight * np.bincount(person, noise) - means @ weights
        bias, _ = cg(normal, pull, rtol=1e-3, maxiter=MOST_ITERATIONS, M=scaling)
        passed_on += (shares @ (bias - bias.mean())) ** 2 / NOISE_DRAWS
    return np.bincount(ratings.image, share**2 * variance[person]) + passed_on
