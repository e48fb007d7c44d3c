"""The monotonic curve from a measure to the scores (Eq. 5 of the paper).

Pearson's r ignores offset and scale, so only the centre and the slope are searched. The two
asymptotes follow by linear regression.
"""

import numpy as np
from numpy.typing import ArrayLike

from intricacy.measures.compiled import compiled
from intricacy.models.records import Floats, Record, Singles

# Slopes are per standard deviation of x. The least is as good as a straight line. Anything steeper
# than the greatest is a step, which fits noise.
MIN_SLOPE = 0.05
MAX_SLOPE = 5.0


class Logistic(Record):
    """f(x) = left + (right - left) / (1 + exp(-slope (x - centre)))"""

    left: float
    right: float
    centre: float
    slope: float

    def __call__(self, x: ArrayLike) -> Floats:
        rise = (1 + np.tanh(self.slope * (np.asarray(x, np.float64) - self.centre) / 2)) / 2
        return np.asarray(self.left + (self.right - self.left) * rise)


def fit_logistic(x: Floats, scores: Floats) -> Logistic:
    """The rising or falling logistic of `x` that is closest to the scores, by least squares."""
    left, right, centre, slope = _fit(np.array(x, np.float64), np.array(scores, np.float64))
    return Logistic(left=left, right=right, centre=centre, slope=slope)


def nearest_curves(x: Floats, sets: Singles, new: Floats) -> Singles:
    """For each row of scores, the values at `new` of the best of a fixed grid of logistics.

    They are right up to their level and gain, which no correlation depends on.
    """
    if x.min() == x.max():
        return np.zeros((len(sets), len(new)), np.float32)
    centres = np.linspace(x.min(), x.max(), 16)[:, None]
    slopes = np.array([MIN_SLOPE, 1, 2.5, MAX_SLOPE])[:, None, None] / x.std()
    curves = np.tanh(slopes * (np.r_[x, new] - centres) / 2).reshape(-1, len(x) + len(new))
    curves -= curves[:, : len(x)].mean(axis=1, keepdims=True)
    curves /= np.linalg.norm(curves[:, : len(x)], axis=1, keepdims=True)
    heights = sets @ curves[:, : len(x)].T.astype(np.float32)
    best = np.abs(heights).argmax(axis=1)
    # Far out on a curve's tail, the values differ by less than single precision keeps of them.
    at_new = (curves[:, len(x) :] - curves[:, [len(x)]]).astype(np.float32)
    return np.asarray(np.sign(heights[np.arange(len(sets)), best, None]) * at_new[best])


@compiled
def sigmoid(x: float) -> float:
    """2 / (1 + exp(-x)) - 1, to within 4e-6, in a form that the compiler can vectorise.

    p / q is the [5/4] Padé approximant of tanh(x / 4), and the double-angle formula follows.
    The constants are float32, so that the result keeps the type of x.
    """
    limit = np.float32(3.6467)  # where p / q reaches 1
    u = min(max(x * np.float32(0.25), -limit), limit)
    square = u * u
    p = u * (np.float32(945) + square * (np.float32(105) + square))
    q = np.float32(945) + square * (np.float32(420) + square * np.float32(15))
    return (p + p) * q / (p * p + q * q)  # type: ignore[return-value]


@compiled
def _explained(x: Floats, y: Floats, centre: float, slope: float) -> float:
    values = np.empty(len(x))
    for i in range(len(x)):  # Apart from the sums, whose order would stop it being vectorised.
        values[i] = sigmoid(slope * (x[i] - centre))
    total = squares = products = 0.0
    for i, value in enumerate(values):
        total += value
        squares += value * value
        products += value * y[i]
    return products * products / (squares - total * total / len(x))


@compiled
def _climb(x: Floats, y: Floats, centres: Floats, slope: float) -> tuple[float, float, float]:
    """From the best of the centres, move to any better neighbour, or else halve the step."""
    value, centre, step = -1.0, 0.0, 0.5
    for start in centres:
        new_value = _explained(x, y, start, slope)
        if new_value > value:
            value, centre = new_value, start
    while step > 1e-3:
        before = value
        for along, factor in ((step, 1.0), (-step, 1.0), (0.0, 1 + step), (0.0, 1 - step)):
            new_centre = min(max(centre + along, centres[0]), centres[-1])
            new_slope = min(max(slope * factor, MIN_SLOPE), MAX_SLOPE)
            new_value = _explained(x, y, new_centre, new_slope)
            if new_value > value * (1 + 1e-7):
                value, centre, slope = new_value, new_centre, new_slope
        if value == before:
            step /= 2
    return value, centre, slope


@compiled
def _fit(x: Floats, scores: Floats) -> tuple[float, float, float, float]:
    mean, sd, level = x.mean(), x.std(), scores.mean()
    if x.min() == x.max():
        return level, level, mean, 0.0
    z, y = (x - mean) / sd, scores - level
    centres = np.linspace(z.min(), z.max(), 16)
    gentle, steep = _climb(z, y, centres, 1.0), _climb(z, y, centres, MAX_SLOPE)
    _, centre, slope = steep if steep[0] > gentle[0] else gentle

    rise = 1 / (1 + np.exp(-slope * (z - centre)))
    height = (rise * y).mean() / rise.var()
    left = level - height * rise.mean()
    return left, left + height, mean + centre * sd, slope / sd
