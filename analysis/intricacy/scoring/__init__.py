"""From raw ratings to scores, and how far they can be trusted."""

from intricacy.scoring.estimators import (
    DEFAULT_ESTIMATOR,
    ESTIMATORS,
    OUTLIER_SD,
    VERSION,
    estimate,
    score,
)
from intricacy.scoring.fitted import Estimate
from intricacy.scoring.p913 import RaterModel, rater_model
from intricacy.scoring.quality import FLAGS, Quality, participant_quality
from intricacy.scoring.ratings import Ratings
from intricacy.scoring.reliability import UNEQUAL_LISTS, Reliability, reliability, reliability_of
from intricacy.scoring.scores import COLUMNS, Scores

__all__ = [
    "COLUMNS",
    "DEFAULT_ESTIMATOR",
    "ESTIMATORS",
    "FLAGS",
    "OUTLIER_SD",
    "UNEQUAL_LISTS",
    "VERSION",
    "Estimate",
    "Quality",
    "RaterModel",
    "Ratings",
    "Reliability",
    "Scores",
    "estimate",
    "participant_quality",
    "rater_model",
    "reliability",
    "reliability_of",
    "score",
]
