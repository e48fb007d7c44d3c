"""Quantiles of the F and t distributions.

SciPy has them, but importing it takes as long as all the rest of `intricacy scores` on a usual
study. The tests hold these to SciPy's values.
"""

import math
from itertools import count

import numpy as np

from intricacy.scoring.groups import Codes, Floats


def t_quantile(degrees: Codes) -> Floats:
    """How many standard errors a 95% interval reaches to each side; NaN for 0 degrees."""
    distinct, positions = np.unique(degrees, return_inverse=True)
    squares = [f_quantile(1, each, 0.95) if each > 0 else math.nan for each in distinct.tolist()]
    return np.asarray(np.sqrt(squares)[positions])


def f_quantile(top: float, bottom: float, share: float) -> float:
    """The value that this share of F(top, bottom) lies below.

    The density of log F has one peak, at 0, so Newton's method closes in from there without
    overshooting.
    """
    a, b = top / 2, bottom / 2
    log_beta = math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)
    log_f, step = 0.0, math.inf
    while abs(step) > 1e-7:  # the error that a step leaves is about its square
        odds = math.exp(log_f) * a / b
        x = odds / (1 + odds)  # F as a beta variable
        density = math.exp(-a * math.log1p(1 / odds) - b * math.log1p(odds) - log_beta)
        if x < (a + 1) / (a + b + 2):  # each tail's fraction converges on its own side
            below = density * _beta_tail(a, b, x)
        else:
            below = 1 - density * _beta_tail(b, a, 1 / (1 + odds))
        step = (share - below) / density
        log_f += step
    return math.exp(log_f)


def _beta_tail(a: float, b: float, x: float) -> float:
    """The continued fraction of the incomplete beta function (DLMF 8.17.22), by Lentz's method."""
    value, numerators, denominators = 1.0, 1.0, 0.0
    for index in count(1):
        m = index // 2
        rise = -(a + m) * (a + b + m) if index % 2 else m * (b - m)
        term = rise * x / ((a + index - 1) * (a + index))
        numerators, denominators = 1 + term / numerators, 1 / (1 + term * denominators)
        value *= numerators * denominators
        if abs(numerators * denominators - 1) < 1e-15:
            break
    return 1 / (a * value)
