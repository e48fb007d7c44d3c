"""The paper's estimator: each image's mean z-score, without its outliers (Eq. 2)."""

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Groups
from intricacy.scoring.scores import Estimate, Scores, t_quantile
from intricacy.scoring.standardise import Standardised

ROUNDING = 1e-12  # z-scores closer than this are equal, and neither is an outlier


def mean_zscores(usable: Standardised, outlier_sd: float) -> Estimate:
    if not outlier_sd >= 1:  # any narrower, and an image could lose all of its ratings
        raise InputError(f"The outlier limit must be at least 1 SD, not {outlier_sd}.")
    ratings, z = usable.ratings, usable.z

    shown = Groups(ratings.image, len(ratings.images))
    distance = np.abs(shown.centre(z))
    sd = shown.sd(distance)
    limit = np.multiply(outlier_sd, sd, out=np.zeros(shown.size), where=sd > 0) + ROUNDING
    keep = distance <= limit[ratings.image]
    kept = Groups(ratings.image[keep], shown.size)

    order = ratings.images_by_name
    n, total = kept.count[order], shown.count[order]
    mean = kept.mean(z[keep])[order]
    # The spread of what trimming leaves is too small, and would flatter the interval.
    margin = t_quantile(total - 1) * sd[order] / np.sqrt(n)
    scores = Scores(
        images=[ratings.images[code] for code in order.tolist()],
        n=n,
        outliers=total - n,
        score=mean,
        mean_rating=kept.mean(ratings.value[keep])[order],
        ci_low=mean - margin,
        ci_high=mean + margin,
        mean=shown.mean(ratings.value)[order],
        sd=shown.sd(shown.centre(ratings.value))[order],
        participants=usable.participants,
        left_out=usable.left_out,
    )
    return Estimate(scores, usable)
