"""What every estimator returns: one score per image, with its interval."""

from collections.abc import Iterator
from dataclasses import dataclass

from intricacy.scoring.groups import Codes, Floats

COLUMNS = ("image", "n", "outliers", "score", "mean_rating", "ci_low", "ci_high")


@dataclass(frozen=True, eq=False)
class Scores:
    """One entry per image that has a usable rating, sorted by name."""

    images: list[str]
    n: Codes  # ratings that count, after outliers were dropped
    outliers: Codes
    score: Floats
    mean_rating: Floats  # of the same ratings, on the scale that they were given on
    ci_low: Floats  # the 95% interval of `score`; NaN from a single rating
    ci_high: Floats
    participants: int  # how many were used
    left_out: dict[str, str]  # participant: reason

    def rows(self) -> Iterator[tuple[str | int | float, ...]]:
        """The table under `COLUMNS`."""
        columns = (getattr(self, name).tolist() for name in COLUMNS[1:])
        return zip(self.images, *columns, strict=True)
