"""The bars that show how an image's ratings are spread."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

BINS = 10
MOST_POINTS = 21  # as on a scale from -10 to 10


@dataclass(frozen=True)
class Bar:
    """It stands for one point of the scale if `low` equals `high`."""

    low: float
    high: float
    count: int
    percent: int  # of the tallest


def histogram(ratings: Sequence[float], scale: Sequence[float] | None) -> list[Bar]:
    """A bar for each point of a short scale, such as 1 to 7, and otherwise ten equal bins."""
    if not ratings:
        return []
    low, high = min([*ratings, *(scale or ())]), max([*ratings, *(scale or ())])
    if step := _step([*ratings, high], low, high):
        counts = Counter(round((rating - low) / step) for rating in ratings)
        spans = [(low + at * step,) * 2 for at in range(round((high - low) / step) + 1)]
    else:
        width = (high - low) / BINS
        counts = Counter(min(int((rating - low) / width), BINS - 1) for rating in ratings)
        spans = [(low + at * width, low + (at + 1) * width) for at in range(BINS)]
    tallest = max(counts.values())
    return [
        Bar(start, end, counts[at], round(100 * counts[at] / tallest))
        for at, (start, end) in enumerate(spans)
    ]


def _step(values: Sequence[float], low: float, high: float) -> float | None:
    """The distance between the points of a short scale, in whole or half units."""
    for step in (1, 0.5):
        if (high - low) / step < MOST_POINTS and all((v - low) % step == 0 for v in values):
            return step
    return None
