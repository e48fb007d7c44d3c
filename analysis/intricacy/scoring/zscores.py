"""The paper's estimator: each image's mean z-score, without its outliers (Eq. 2)."""

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import Floats, Groups, Mask, ratio
from intricacy.scoring.nudging import Feedback
from intricacy.scoring.scores import Scores, t_quantile
from intricacy.scoring.standardise import Standardised

ROUNDING = 1e-12  # z-scores closer than this are equal, and neither is an outlier
NEAR = 2.5  # standard errors of the outlier limit, within which a z-score could fall on either side
CLOSE_CALLS = 3.5  # their weight in an interval, set by `benchmarks.score_intervals`


def mean_zscores(
    usable: Standardised, outlier_sd: float, feedback: Feedback | None = None
) -> Estimate:
    """`feedback` is that of any adjustment that was made to the z-scores."""
    if not outlier_sd >= 1:  # any narrower, and an image could lose all of its ratings
        raise InputError(f"The outlier limit must be at least 1 SD, not {outlier_sd}.")
    ratings, z = usable.ratings, usable.z
    image, value = ratings.image, ratings.value

    shown = Groups(image, len(ratings.images))
    centred = shown.centre(z)
    sd = shown.sd(centred)
    limit = np.multiply(outlier_sd, sd, out=np.zeros(shown.size), where=sd > 0) + ROUNDING
    keep = np.abs(centred) <= limit[image]
    dropped = Groups(image[~keep], shown.size)
    n = shown.count - dropped.count
    score = ratio(shown.sum(z * keep), n)

    influence, close_calls = _influence(shown, centred, sd, keep, outlier_sd)
    feedback = feedback or Feedback(1, np.zeros(shown.size), 0)
    influence *= feedback.gain
    variance = shown.sd(influence) ** 2 / shown.count + CLOSE_CALLS * close_calls**2
    margin = t_quantile(shown.count - 1) * np.sqrt(variance + feedback.passed_on)

    total = shown.sum(value)
    mean = ratio(total, shown.count)
    order = ratings.images_by_name
    scores = Scores(
        images=[ratings.images[code] for code in order.tolist()],
        n=n[order],
        outliers=dropped.count[order],
        score=score[order],
        mean_rating=ratio(total - dropped.sum(value[~keep]), n)[order],
        ci_low=(score - margin)[order],
        ci_high=(score + margin)[order],
        mean=mean[order],
        sd=shown.sd(value - mean[image])[order],
        participants=usable.participants,
        left_out=usable.left_out,
    )
    hidden = float(feedback.passed_on.sum()) / max(shown.size, 1)
    return Estimate(scores, usable, score[image] + influence, hidden, feedback.stretch)


def _influence(
    shown: Groups, centred: Floats, sd: Floats, keep: Mask, width: float
) -> tuple[Floats, Floats]:
    """Each z-score's influence on its image's score, and what each score owes to close calls.

    A z-score acts directly, if it is kept. It also moves the mean and the SD, and so the limits,
    which then take in or drop the z-scores that lie near them. The close calls are the difference
    from a score in which those near a limit count in part.
    """
    image, count = shown.codes, np.maximum(shown.count, 1)
    # None of n values can lie more than (n - 1) / sqrt(n) SDs from their mean.
    can_drop = ((count - 1) / np.sqrt(count) > width) & (sd > ROUNDING)
    if not can_drop.any():
        return centred, np.zeros(shown.size)
    sd = np.where(can_drop, sd, 1)
    limit, reach = width * sd, NEAR * sd * np.sqrt((1 + width**2 / 2) / count)

    rows = np.flatnonzero(np.abs(centred) > np.where(can_drop, limit - reach, np.inf)[image])
    outer, far, is_out = Groups(image[rows], shown.size), centred[rows], ~keep[rows]
    past = (np.abs(far) - limit[outer.codes]) / reach[outer.codes]  # near a limit from -1 to 1
    n = count - outer.sum(is_out * 1.0)
    shift = -outer.sum(far * is_out) / n  # from the mean to the score
    out = np.minimum((1 + past) / 2, 1)
    close_calls = shift + outer.sum(far * out) / (count - outer.sum(out))

    # How fast the score changes as a limit moves outwards, and so with the mean and the variance.
    slope = (past < 1) * (far - shift[outer.codes]) / (2 * reach * n)[outer.codes]
    with_mean, with_variance = slope * np.sign(far), slope * (width / (2 * sd))[outer.codes]
    squares = centred**2 - (sd**2 * (count - 1) / count)[image]
    influence = (centred - shift[image]) * keep * (count / n)[image]
    influence += centred * outer.sum(with_mean)[image] + squares * outer.sum(with_variance)[image]
    # A z-score moves the limits past the others, and not past itself.
    own = far * with_mean + squares[rows] * with_variance
    influence[rows] -= own
    return influence + (outer.sum(own) / count)[image], close_calls
