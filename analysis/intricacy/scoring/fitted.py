"""Scores, with what their reliability and the participants' agreement are found from."""

from dataclasses import dataclass

from intricacy.scoring.groups import Floats
from intricacy.scoring.scores import Scores
from intricacy.scoring.standardise import Standardised


@dataclass(frozen=True, eq=False)
class Estimate:
    scores: Scores
    usable: Standardised  # on the scale of the scores
    # A stand-in for each usable rating. An image's stand-ins average to its score, and scatter as
    # their raters move it. Where the score is a plain mean, they are the ratings themselves.
    pseudovalues: Floats
    # The mean variance of the scores' errors which that scatter does not show, because the
    # participants were put on one scale with each other's help.
    hidden: float = 0.0
    stretch: float = 0.0  # as in `Feedback`
