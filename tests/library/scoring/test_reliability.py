from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from intricacy.scoring import reliability
from tests.library.scoring.simulation import from_grid, simulated, true_reliability


def test_two_raters_give_the_spearman_brown_formula():
    a, b = [1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, 5]
    r = np.corrcoef(a, b)[0, 1]
    found = reliability(from_grid(a=a, b=b))
    assert found.split_half == pytest.approx(2 * r / (1 + r))
    assert found.ceiling == pytest.approx(np.sqrt(2 * r / (1 + r)))


def test_icc_matches_shrout_and_fleiss():
    # Table 2 of Shrout and Fleiss (1979), for which they report .29 and .62.
    found = reliability(
        from_grid(
            a=[9, 6, 8, 7, 10, 6], b=[2, 1, 4, 1, 5, 2], c=[5, 3, 6, 2, 6, 4], d=[8, 2, 8, 6, 9, 7]
        )
    )
    assert (found.icc_single, found.icc_average) == pytest.approx((0.29, 0.62), abs=0.005)


@pytest.mark.parametrize(
    ("participants", "images", "each"),
    [(3, 100, 100), (12, 100, 100), (30, 200, 20), (15, 300, 30), (200, 100, 5)],
)
def test_estimates_track_the_truth_in_complete_and_sparse_designs(participants, images, each):
    random = np.random.default_rng(0)
    studies = [simulated(random, participants, images, each) for _ in range(30)]
    found = [reliability(ratings) for ratings, _ in studies]
    truth = np.mean([true_reliability(*study) for study in studies])
    assert np.mean([f.split_half for f in found]) == pytest.approx(truth, abs=0.035)
    # The simulation's variances are 225 for images, 100 for raters and 225 for noise.
    assert np.mean([f.icc_single for f in found]) == pytest.approx(225 / 550, abs=0.04)


def test_the_interval_covers_the_truth_in_a_sparse_design():
    random = np.random.default_rng(0)
    studies = [simulated(random, 20, 100, 15) for _ in range(100)]
    truth = np.mean([true_reliability(*study) for study in studies])
    found = [reliability(ratings) for ratings, _ in studies]
    assert 90 <= sum(f.split_half_low < truth < f.split_half_high for f in found) < 100


@pytest.mark.parametrize("each", [300, 60])
def test_the_participants_still_needed_bring_reliability_to_the_target(each):
    ratings, truth = simulated(np.random.default_rng(1), 400, 300, each, noise=25)
    pilot = 3000 // each
    more = reliability(ratings.select(ratings.participant < pilot)).more_participants
    whole = ratings.select(ratings.participant < pilot + more)
    assert true_reliability(whole, truth) == pytest.approx(0.9, abs=0.025)


def test_random_answers_promise_nothing():
    random = np.random.default_rng(2)
    found = [reliability(simulated(random, 10, 30, 30, noise=1e6)[0]) for _ in range(20)]
    assert sum(f.more_participants is None for f in found) >= 18
    assert min(f.split_half for f in found) == 0


def test_perfect_agreement_needs_nobody_more():
    found = reliability(from_grid(a=[1, 2, 3, 4, 5], b=[1, 2, 3, 4, 5]))
    assert (found.split_half, found.split_half_low, found.icc_single) == pytest.approx((1, 1, 1))
    assert found.more_participants == 0


def test_too_little_overlap_gives_no_figure():
    assert reliability(from_grid(a=range(9))) is None
    assert reliability(from_grid(a=range(9), b=[1, 2, 4, 3])) is None


def test_sets_that_no_participant_links_are_counted():
    low, high = [1, 2, 3, 5], [None] * 4 + [6, 8, 7, 9]
    assert reliability(from_grid(a=low, b=low, c=high, d=high)).separate_sets == 2
    assert reliability(from_grid(a=low, b=low, c=high, d=range(8))).separate_sets == 1
    bridge = [None] * 3 + [1, 2, 3]
    assert reliability(from_grid(a=low, b=low, c=high, d=high, e=bridge)).separate_sets == 1


def test_split_half_is_the_mean_over_halves_with_the_spearman_brown_correction():
    ratings, _ = simulated(np.random.default_rng(4), 6, 40, 40)
    grid = np.zeros((6, 40))
    grid[ratings.participant, ratings.image] = ratings.value
    z = stats.zscore(grid, axis=1)
    halves = [z[list(half)].sum(axis=0) for half in combinations(range(6), 3)]
    r = np.mean([np.corrcoef(half, z.sum(axis=0) - half)[0, 1] for half in halves])
    found = reliability(ratings, outlier_sd=10)
    assert found.split_half == pytest.approx(2 * r / (1 + r), abs=0.005)


def test_the_interval_is_feldts_for_raters_who_are_alike_and_wider_for_others():
    random = np.random.default_rng(4)
    ratings, _ = simulated(random, 30, 40, 40, noise=5)
    for careless in (0, 3):
        ratings.value[: 40 * careless] = random.normal(size=40 * careless)
        found = reliability(ratings, outlier_sd=10)
        low, high = 1 - (1 - found.split_half) * stats.f.ppf([0.975, 0.025], 39, 39 * 29)
        width = (found.split_half_high - found.split_half_low) / (high - low)
        assert width > 1.5 if careless else width == pytest.approx(1, abs=0.1)
