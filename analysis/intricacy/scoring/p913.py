"""The rater model of ITU-T P.913: rating = the image's score + the rater's bias + their noise.

Noisy raters get less weight, and someone who happened to see only complex images is not taken for
a high rater.
"""

from dataclasses import dataclass, replace

import numpy as np

from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import ratio
from intricacy.scoring.p913_errors import errors_of, margins
from intricacy.scoring.p913_solver import Solver
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.scores import Scores
from intricacy.scoring.standardise import standardise


@dataclass(frozen=True, eq=False, kw_only=True)
class RaterModel(Estimate):
    """Its scores are on the scale of the ratings."""

    bias: dict[str, float]  # by participant; the mean is 0
    inconsistency: dict[str, float]  # the SD of their noise


def rater_model(ratings: Ratings) -> RaterModel:
    usable = standardise(ratings).canonical()
    ratings = usable.ratings
    person, image, value = ratings.participant, ratings.image, ratings.value
    n = np.bincount(image)
    mean = np.bincount(image, value) / n
    solver = Solver(ratings) if len(ratings) else None
    score, bias, weight = solver.fit(mean) if solver else (value,) * 3

    unbiased = value - bias[person]
    residual = unbiased - score[image]
    share = weight[person] / np.bincount(image, weight[person])[image]  # in its image's score
    influence = n[image] * share * residual
    margin, hidden = np.full(len(n), np.nan), 0.0
    if solver and n.max() > 1:
        errors = errors_of(solver, score, residual, weight, share)
        margin[n > 1] = margins(errors, bias)[n > 1]
        shown = ratio(np.bincount(image, influence**2), n * (n - 1))
        # Residuals show nothing of an error that all the images have, and it disorders none.
        hidden = float(np.mean((errors.disorder * (1 - 1 / len(n)) - shown)[n > 1]))

    scores = Scores(
        images=list(ratings.images),
        n=n,
        outliers=np.zeros_like(n),
        score=score,
        mean_rating=mean,
        ci_low=score - margin,
        ci_high=score + margin,
        mean=mean,
        sd=np.sqrt(ratio(np.bincount(image, (value - mean[image]) ** 2), n - 1)),
        participants=usable.participants,
        left_out=usable.left_out,
    )
    noise = np.sqrt(np.bincount(person, residual**2) / np.bincount(person))
    return RaterModel(
        scores,
        replace(usable, z=unbiased, weight=weight, is_adjusted=True),
        score[image] + influence,
        hidden,
        bias=dict(zip(ratings.participants, bias.tolist(), strict=True)),
        inconsistency=dict(zip(ratings.participants, noise.tolist(), strict=True)),
    )
