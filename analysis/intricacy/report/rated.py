"""What a report takes from raw ratings."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import median
from typing import Any, Self

from intricacy import scoring
from intricacy.errors import InputError


@dataclass(frozen=True)
class Rated:
    scores: scoring.Scores
    estimator: str
    outlier_sd: float
    reliability: scoring.Reliability | None
    retained: list[scoring.Quality]  # the participants whose ratings count
    rating_range: tuple[float, float]  # of those that were scored
    is_adjusted: bool = False  # for which images each participant saw

    @classmethod
    def of(cls, ratings: scoring.Ratings, outlier_sd: float, estimator: str) -> Self:
        found = scoring.estimate(ratings, outlier_sd, estimator)
        scores, scored = found.scores, found.usable.ratings.value
        if not scores.images:
            reasons = " or ".join(sorted(set(scores.left_out.values()))) or "has no ratings"
            raise InputError(f"Nothing can be scored: every participant {reasons}.")
        people = scoring.participant_quality(ratings, estimator=found)
        return cls(
            scores=scores,
            estimator=estimator,
            outlier_sd=outlier_sd,
            reliability=scoring.reliability_of(found),
            retained=[person for person in people if person.participant not in scores.left_out],
            rating_range=(float(scored.min()), float(scored.max())),
            is_adjusted=found.usable.is_adjusted,
        )

    @property
    def by_image(self) -> dict[str, float]:
        return dict(zip(self.scores.images, self.scores.score.tolist(), strict=True))

    @cached_property
    def rows(self) -> dict[str, dict[str, Any]]:
        return {
            str(row[0]): dict(zip(scoring.COLUMNS, row, strict=True)) for row in self.scores.rows()
        }

    @property
    def outliers(self) -> int:
        return int(self.scores.outliers.sum())

    @property
    def count(self) -> int:
        """The first showings of the retained participants, outliers included."""
        return int(self.scores.count.sum())

    @property
    def per_image(self) -> tuple[int, int]:
        return int(self.scores.count.min()), int(self.scores.count.max())

    @property
    def per_participant(self) -> tuple[int, int]:
        counts = [person.images for person in self.retained]
        return min(counts), max(counts)

    @property
    def repeats(self) -> int:
        return sum(person.repeats for person in self.retained)

    @property
    def left_out(self) -> Mapping[str, int]:
        return Counter(self.scores.left_out.values())

    @property
    def flags(self) -> Mapping[str, int]:
        return Counter(flag for person in self.retained for flag in person.flags)

    def spread(self, figure: str) -> tuple[float, float, float] | None:
        """The median, least and greatest of one of the participants' quality figures."""
        values = [getattr(person, figure) for person in self.retained]
        known = [value for value in values if value is not None]
        return (median(known), min(known), max(known)) if known else None
