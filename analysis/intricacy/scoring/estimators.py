"""From ratings to one score per image."""

from intricacy.errors import InputError
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.lists import Lists
from intricacy.scoring.p913 import rater_model
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.scores import Scores
from intricacy.scoring.standardise import Standardised, standardise
from intricacy.scoring.zscores import mean_zscores
from intricacy.versions import SCORING_VERSION

VERSION = SCORING_VERSION
OUTLIER_SD = 2.0
ESTIMATORS = ("adjusted", "zscore", "p913")
DEFAULT_ESTIMATOR = "adjusted"


def score(
    ratings: Ratings, outlier_sd: float = OUTLIER_SD, estimator: str = DEFAULT_ESTIMATOR
) -> Scores:
    """Score each image from the first showings.

    "zscore" is Eq. 1 and 2 of Corchs et al. (2016): the mean of the participants' z-scores, without
    those over `outlier_sd` SDs from the image's mean. "adjusted" first allows for which images each
    participant saw, and is the same when all saw all. "p913" is `rater_model`, which drops none.

    The result does not depend on the order of the ratings or on the participants' names. With no
    usable rating it is empty.

    >>> ratings = Ratings.from_names(list("aaabbb"), list("xyzxyz"), [10, 20, 30, 40, 60, 80])
    >>> score(ratings).score
    array([-1.,  0.,  1.])
    """
    return estimate(ratings, outlier_sd, estimator).scores


def estimate(
    ratings: Ratings, outlier_sd: float = OUTLIER_SD, estimator: str = DEFAULT_ESTIMATOR
) -> Estimate:
    """As `score`, with what `reliability_of` and `participant_quality` can work from."""
    if estimator == "p913":
        return rater_model(ratings)
    usable, lists = _zscores(ratings, estimator)
    return mean_zscores(usable, outlier_sd, lists.feedback() if lists else None)


def on_one_scale(ratings: Ratings, estimator: str) -> Standardised:
    """The ratings as the estimator averages them."""
    return rater_model(ratings).usable if estimator == "p913" else _zscores(ratings, estimator)[0]


def _zscores(ratings: Ratings, estimator: str) -> tuple[Standardised, Lists | None]:
    if estimator not in ESTIMATORS:
        raise InputError(f"The estimator must be adjusted, zscore or p913, not '{estimator}'.")
    usable = standardise(ratings)
    if estimator == "zscore" or usable.is_complete:
        return usable, None
    lists = Lists(usable.canonical())
    return lists.adjusted(), lists
