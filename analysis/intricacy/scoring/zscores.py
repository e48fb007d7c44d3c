"""The paper's estimator: each image's mean z-score, without its outliers (Eq. 2)."""

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.groups import Groups, ratio
from intricacy.scoring.nudging import Feedback
from intricacy.scoring.scores import Scores, t_quantile
from intricacy.scoring.standardise import Standardised
from intricacy.scoring.trimming import Trimmed

CLOSE_CALLS = 3.5  # their weight in a score's variance, chosen by simulation


def mean_zscores(
    usable: Standardised, outlier_sd: float, feedback: Feedback | None = None
) -> Estimate:
    """`feedback` is that of any adjustment that was made to the z-scores."""
    if not outlier_sd >= 1:  # any narrower, and an image could lose all of its ratings
        raise InputError(f"The outlier limit must be at least 1 SD, not {outlier_sd}.")
    ratings, z = usable.ratings, usable.z
    image, value = ratings.image, ratings.value

    shown = Groups(image, len(ratings.images))
    trimmed = Trimmed(shown, z, outlier_sd)
    score, n, dropped = trimmed.score, trimmed.n, trimmed.dropped
    influence, close_calls = trimmed.influence()
    feedback = feedback or Feedback(1, np.zeros(shown.size), 0, 0)
    variance = (
        feedback.gain * shown.sd(influence)
    ) ** 2 / shown.count + CLOSE_CALLS * close_calls**2
    margin = t_quantile(shown.count - 1) * np.sqrt(variance + feedback.passed_on)

    total = shown.sum(value)
    mean = ratio(total, shown.count)
    order = ratings.images_by_name
    scores = Scores(
        images=[ratings.images[code] for code in order.tolist()],
        n=n[order],
        outliers=dropped.count[order],
        score=score[order],
        mean_rating=ratio(total - dropped.sum(value[trimmed.is_out]), n)[order],
        ci_low=(score - margin)[order],
        ci_high=(score + margin)[order],
        mean=mean[order],
        sd=shown.sd(value - mean[image])[order],
        participants=usable.participants,
        left_out=usable.left_out,
    )
    return Estimate(
        scores, usable, feedback.gain * influence + score[image], feedback.hidden, feedback.stretch
    )
