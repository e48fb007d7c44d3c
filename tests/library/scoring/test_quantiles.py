from itertools import product

import numpy as np
import pytest
from scipy import stats

from intricacy.scoring.quantiles import f_quantile, t_quantile


def test_t_equals_scipy():
    degrees = np.array([*range(300), 5, 1999, 30_000])
    np.testing.assert_allclose(t_quantile(degrees), stats.t.ppf(0.975, degrees), rtol=1e-10)


@pytest.mark.parametrize("share", [0.025, 0.95, 0.975])
def test_f_equals_scipy_up_to_the_largest_table(share):
    for degrees in product([1, 4, 4.3, 48, 1200.5, 1e5, 5e7], repeat=2):
        assert f_quantile(*degrees, share) == pytest.approx(stats.f.ppf(share, *degrees), rel=1e-6)
