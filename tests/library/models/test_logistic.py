import numpy as np
import pytest
from scipy.optimize import differential_evolution
from scipy.special import expit

from intricacy.models import fit_logistic
from intricacy.models.logistic import nearest_curves, sigmoid

# The scores of Corchs et al. (2016) against the measures that Shen et al. (2024) published for
# them, with the logistic fitted by an independent program.
RS1_R = {
    "contrast": 0.75,
    "correlation": 0.65,
    "energy": 0.72,
    "homogeneity": 0.76,
    "frequency_factor": 0.54,
    "edge_density": 0.67,
    "compression_ratio": 0.65,
    "colorfulness": 0.37,
    "colors": 0.62,
    "color_harmony": 0.34,
}


def r_after_logistic(x, y):
    return np.corrcoef(fit_logistic(x, y)(x), y)[0, 1]


@pytest.mark.parametrize(("measure", "expected"), RS1_R.items())
def test_single_measures_on_the_papers_scores(rs1, measure, expected):
    inputs, scores = rs1
    assert r_after_logistic(inputs.measures[measure], scores) == pytest.approx(expected, abs=0.01)


@pytest.mark.parametrize(("left", "right"), [(10, 90), (90, 10)])
def test_recovers_a_rising_or_falling_curve(left, right):
    x = np.linspace(200, 900, 50)
    curve = fit_logistic(x, left + (right - left) * expit((x - 450) / 80))
    found = (curve.left, curve.right, curve.centre, 1 / curve.slope)
    assert found == pytest.approx((left, right, 450, 80), rel=0.02)


@pytest.mark.parametrize("seed", range(6))
def test_is_as_good_as_a_global_optimiser_on_skewed_noisy_data(seed):
    rng = np.random.default_rng(seed)
    x = rng.lognormal(size=40)
    y, z = np.log(x) + rng.normal(0, 1 + seed, 40), (x - x.mean()) / x.std()
    best = differential_evolution(
        lambda p: -abs(np.corrcoef(expit(p[1] * (z - p[0])), y)[0, 1]),
        [(z.min(), z.max()), (0.05, 5)],
        rng=0,
    )
    assert r_after_logistic(x, y) == pytest.approx(-best.fun, abs=0.002)


def test_the_grid_follows_a_curve_far_out_on_its_tail():
    x, new = np.r_[np.linspace(0, 1, 19), 40], np.array([0.1, 0.5, 0.9])
    scores = np.where(x > 1, 9, x / 100)
    (found,) = nearest_curves(x, scores[None].astype(np.float32), new)
    assert np.corrcoef(found, new)[0, 1] > 0.99


def test_a_step_is_not_followed():
    x = np.linspace(0, 1, 40)
    assert fit_logistic(x, (x > 0.5) * 1.0).slope * x.std() == pytest.approx(5)


def test_a_constant_measure_predicts_the_mean():
    assert fit_logistic(np.full(4, 0.1), np.array([1.0, 2, 3, 6]))([0.1, 7]).tolist() == [3, 3]


def test_the_compiled_sigmoid_is_the_logistic():
    x = np.linspace(-40, 40, 2001)
    assert [sigmoid(value) for value in x] == pytest.approx(2 * expit(x) - 1, abs=4e-6)
