"""The rater model of ITU-T P.913: rating = the image's score + the rater's bias + their noise.

It is solved by alternating projection, as in Li, Bampis, Janowski and Katsavounidis (2020), "A
Simple Model for Subject Behavior in Subjective Experiments". Noisy raters get less weight, and
someone who happened to see only complex images is not taken for a high rater.
"""

from dataclasses import dataclass, replace

import numpy as np

from intricacy.scoring.design import matrix
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import Floats, ratio
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.scores import Scores, t_quantile
from intricacy.scoring.standardise import standardise

MOST_ITERATIONS = 5000
ROUNDING = 1e-8  # of the ratings' variance: a rater's noise below this is rounding error
TOLERANCE = 1e-8  # of the ratings' SD
NOISE_DRAWS = 20
PRIOR_RATINGS = 20  # the weight of everyone's noise in an estimate of one person's


@dataclass(frozen=True, eq=False)
class RaterModel(Estimate):
    """Its scores are on the scale of the ratings."""

    bias: dict[str, float]  # by participant; the mean is 0
    inconsistency: dict[str, float]  # the SD of their noise


def rater_model(ratings: Ratings) -> RaterModel:
    usable = standardise(ratings).canonical()
    ratings = usable.ratings
    person, image, value = ratings.participant, ratings.image, ratings.value
    n = np.bincount(image)
    mean_rating = np.bincount(image, value) / n
    score, bias, noise, weight = _solve(ratings, mean_rating) if len(ratings) else (value,) * 4

    unbiased = value - bias[person]
    residual = unbiased - score[image]
    share = weight[person] / np.bincount(image, weight[person])[image]  # in its image's score
    variance, degrees = _errors(ratings, residual, weight, share)
    margin = np.where(n > 1, _margins(variance, degrees, bias), np.nan)
    influence = n[image] * share * residual
    shown = ratio(np.bincount(image, influence**2), n * (n - 1))
    hidden = float(np.mean((variance - shown)[n > 1])) if degrees else 0.0
    scores = Scores(
        images=list(ratings.images),
        n=n,
        outliers=np.zeros_like(n),
        score=score,
        mean_rating=mean_rating,
        ci_low=score - margin,
        ci_high=score + margin,
        mean=mean_rating,
        sd=np.sqrt(ratio(np.bincount(image, (value - mean_rating[image]) ** 2), n - 1)),
        participants=usable.participants,
        left_out=usable.left_out,
    )
    return RaterModel(
        scores,
        replace(usable, z=unbiased, weight=weight, is_adjusted=True),
        score[image] + influence,
        hidden,
        dict(zip(ratings.participants, bias.tolist(), strict=True)),
        dict(zip(ratings.participants, noise.tolist(), strict=True)),
    )


def _solve(ratings: Ratings, score: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """The scores, biases and noise SDs, and each rater's weight."""
    person, image, value = ratings.participant, ratings.image, ratings.value
    rated, centre = np.bincount(person), value.mean()
    value, score = value - centre, score - centre
    # The sums that an iteration needs are products with these, and so make no pass of their own.
    seen, given = matrix(ratings, np.ones(len(value))), matrix(ratings, value)
    sums, squares = np.bincount(person, value), np.bincount(person, value**2)
    tolerance = TOLERANCE * float(value.std())
    # With few raters per image, or few images per rater, the plain likelihood peaks where one
    # person seems free of noise and sets the scores alone. So nobody counts as less noisy than a
    # share of the median rater: 0.8 with three raters or images, and a harmless 0.3 with twenty.
    least = np.sqrt(2 / min(np.median(rated), np.median(np.bincount(image))))
    floor, previous, run = None, score, 0
    for _ in range(MOST_ITERATIONS):
        bias = (sums - score @ seen) / rated
        variance = (squares - 2 * (score @ given) + score**2 @ seen) / rated - bias**2
        floor = floor or max(float(least**2 * np.median(variance)), ROUNDING * float(value.var()))
        weight = 1 / np.maximum(variance, floor)
        total = seen @ weight
        projected = (given @ weight - seen @ (weight * bias)) / total
        step = projected - score
        # Among very many raters a few weights drift on and on, to no effect that matters.
        if np.mean(np.abs(step) > tolerance) < 0.05:
            break
        # Nesterov's momentum, begun anew when it overshoots. Without it, a design that links its
        # images only through a chain of raters takes tens of thousands of iterations.
        move, previous = projected - previous, projected
        run = run + 1 if np.sum(total * step * move) > 0 else 0
        score = projected + run / (run + 3) * move
    residual = value - projected[image] - bias[person]
    noise = np.sqrt(np.bincount(person, residual**2) / rated)
    shift = bias.mean()
    return projected + centre + shift, bias - shift, noise, weight


def _margins(variance: Floats, degrees: int, bias: Floats) -> Floats:
    """Half the width of each score's 95% interval.

    Other raters would have another mean bias, which would move all of the scores alike.
    """
    if not degrees:
        return variance
    level = bias.var(ddof=1) / len(bias)
    total = variance + level
    # Satterthwaite's degrees of freedom for a sum of two variances.
    joint = ratio(total**2, variance**2 / degrees + level**2 / (len(bias) - 1))
    return t_quantile(np.nan_to_num(joint, nan=1).round().astype(np.intp)) * np.sqrt(total)


def _errors(
    ratings: Ratings, residual: Floats, weight: Floats, share: Floats
) -> tuple[Floats, int]:
    """The variance of each score among these raters, and its degrees of freedom.

    The recommendation's own formula takes each rater's noise and bias as known, which makes the
    interval far too narrow wherever the design is sparse.
    """
    from threadpoolctl import threadpool_limits

    person, image = ratings.participant, ratings.image
    rated, n = np.bincount(person), np.bincount(image)
    shared = n[image] > 1
    # A residual is too small by the pull of its own rating on the score, and on the bias.
    squares = np.bincount(person[shared], (residual[shared] / (1 - share[shared])) ** 2, len(rated))
    degrees = np.bincount(person[shared], minlength=len(rated)) * (1 - 1 / rated)
    if not degrees.any():
        return np.full(len(n), np.nan), 0
    # A bad rater should not widen every interval, but a weight from few ratings is mostly luck.
    influence = (np.bincount(person, share) / rated) ** (rated / (rated + PRIOR_RATINGS))
    pooled = np.sum(influence * squares) / np.sum(influence * degrees)
    variance = (squares + PRIOR_RATINGS * pooled) / (degrees + PRIOR_RATINGS)
    with threadpool_limits(1):  # more threads only wait for each other, and change the last bits
        return _score_variance(ratings, weight, share, variance), int(degrees.sum())


def _score_variance(ratings: Ratings, weight: Floats, share: Floats, variance: Floats) -> Floats:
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
        noise = sd * (random.integers(2, size=len(sd), dtype=bool) * 2.0 - 1)
        means = np.bincount(ratings.image, share * noise)
        pull = weight * np.bincount(person, noise) - means @ weights
        bias, _ = cg(normal, pull, rtol=1e-3, maxiter=MOST_ITERATIONS, M=scaling)
        passed_on += (shares @ (bias - bias.mean())) ** 2 / NOISE_DRAWS
    return np.bincount(ratings.image, share**2 * variance[person]) + passed_on
