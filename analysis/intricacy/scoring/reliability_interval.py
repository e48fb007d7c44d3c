"""The 95% interval of a reliability, for another study with such images and such raters.

Feldt (1965) treats the ratio of signal to noise as an F statistic. That takes all raters to be
alike, and real ones are not, so the noise is given only the degrees of freedom that they bear out.
"""

import math

import numpy as np

from intricacy.scoring.standardise import Standardised

HIDDEN_DEGREES = 4  # hidden errors come from a few links or tastes, and so are known only roughly


def interval(
    usable: Standardised, noise: float, hidden: float, stretch: float
) -> tuple[float, float]:
    """`noise` is as in `noise_ratio`, and `hidden` a share of the scores' variance."""
    from scipy.special import fdtri

    if not noise:
        return 1.0, 1.0
    per_image = np.bincount(usable.ratings.image)
    size = float(np.mean(1 / per_image))
    # The statistic is that of the images rated more than once, since only those tell of agreement.
    shared = per_image[per_image > 1]
    images, raters = len(shared) - 1, 1 / float(np.mean(1 / shared))

    # Variances of the logarithm of the statistic, beside what the images' degrees of freedom give.
    found = 1 / (1 + noise * size)
    if_alike = 2 / (images * (raters - 1))
    as_they_are = _between_raters(usable) + stretch - 2 * (1 - found**2) / images
    rough = min(max(hidden, 0) / (1 - found), 1) ** 2 * 2 / HIDDEN_DEGREES if found < 1 else 0
    degrees = images, max(2 / (max(if_alike, as_they_are) + rough), 1)

    statistic = 1 + raters / noise
    signals = [(statistic / float(fdtri(*degrees, tail)) - 1) / raters for tail in (0.975, 0.025)]
    low, high = (1 / (1 + size / signal) if signal > 0 else 0.0 for signal in signals)
    return low, high


def _between_raters(usable: Standardised) -> float:
    """How the logarithm of 1 - reliability would vary with other raters, from each one's part."""
    person, image = usable.ratings.participant, usable.ratings.image
    n = np.bincount(image)
    score = np.bincount(image, usable.z) / n
    residual, centred = usable.z - score[image], score - score.mean()
    squares = residual**2 / np.maximum(n * (n - 1), 1)[image]
    errors = np.bincount(image, squares)
    if not (noise := errors.sum()) or not (signal := np.sum(centred**2)):
        return 0.0
    in_noise = (squares - (errors / n)[image]) / noise
    in_signal = 2 * residual * (centred / n / signal)[image]
    parts = np.bincount(person, in_noise - in_signal)
    return float(parts.var(ddof=1) * len(parts)) * _widening(len(parts) - 1)


def _widening(degrees: int) -> float:
    """For a variance that is itself an estimate, as in a t interval."""
    from scipy.special import stdtrit

    return float(stdtrit(degrees + 1, 0.975) / stdtrit(math.inf, 0.975)) ** 2 * (1 + 1 / degrees)
