"""What every estimator returns: one score per image, with its interval."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from intricacy.scoring.groups import Codes, Floats

COLUMNS = (
    *("image", "n", "outliers", "score", "mean_rating", "ci_low", "ci_high"),
    *("mean", "sd", "count"),
)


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
    mean: Floats  # the plain mean of the ratings, outliers included
    sd: Floats  # their sample SD; NaN from a single rating
    participants: int  # how many were used
    left_out: dict[str, str]  # participant: reason

    @property
    def count(self) -> Codes:
        """The ratings behind `mean` and `sd`."""
        return self.n + self.outliers

    def rows(self) -> Iterator[tuple[str | int | float, ...]]:
        """The table under `COLUMNS`."""
        columns = (getattr(self, name).tolist() for name in COLUMNS[1:])
        return zip(self.images, *columns, strict=True)


def t_quantile(degrees: Codes) -> Floats:
    """How many standard errors a 95% interval reaches to each side; NaN for 0 degrees."""
    from scipy.special import stdtrit  # slow to import, and the table readers import this package

    distinct, positions = np.unique(degrees, return_inverse=True)
    return np.asarray(stdtrit(distinct.astype(np.float64), 0.975)[positions], dtype=np.float64)
