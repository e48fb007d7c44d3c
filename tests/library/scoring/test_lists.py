from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from intricacy.scoring import ESTIMATORS, Ratings, estimate, participant_quality, reliability, score
from intricacy.tables import read_ratings
from tests.library.scoring.populations import Population, complete, subsets, two_lists
from tests.library.scoring.simulation import from_grid, simulated, true_reliability

CASE = Path(__file__).parent / "unequal_lists"


@pytest.fixture(scope="module")
def case():
    """Two lists of images, 20 points apart, that share five."""
    truth = pd.read_csv(CASE / "truth.csv", index_col="image").true
    return read_ratings(CASE / "ratings.csv"), truth


def test_the_default_restores_the_difference_between_two_lists(case):
    assert true_reliability(*case) >= 0.97**2
    assert true_reliability(*case, "zscore") == pytest.approx(0.69**2, abs=0.01)


@pytest.mark.parametrize("estimator", ["adjusted", "p913"])
def test_the_ceiling_is_what_the_truth_reaches(case, estimator):
    found = reliability(case[0], estimator=estimator)
    assert found.ceiling == pytest.approx(true_reliability(*case, estimator) ** 0.5, abs=0.01)
    assert not found.unequal_lists


def test_plain_z_scores_of_unequal_lists_get_a_warning_and_no_ceiling(case):
    found = reliability(case[0], estimator="zscore")
    assert (found.unequal_lists, found.ceiling) == (True, None)


def test_random_lists_raise_no_warning():
    random = np.random.default_rng(0)
    for design in [(30, 200, 20), (200, 100, 5), (26, 100, 50)]:
        assert not reliability(simulated(random, *design)[0], estimator="zscore").unequal_lists


def test_it_is_the_papers_rule_to_the_last_bit_when_everyone_rates_everything():
    ratings, _ = simulated(np.random.default_rng(0), 20, 30, 30)
    ratings.value[ratings.participant == 3] = 50  # left out, which leaves the rest complete
    assert list(score(ratings).rows()) == list(score(ratings, estimator="zscore").rows())


def test_a_few_gaps_leave_the_scores_nearer_to_those_without_gaps():
    random = np.random.default_rng(1)
    ratings, _ = simulated(random, 200, 12, 12, noise=2)
    gappy = ratings.select(random.random(len(ratings)) > 0.1)
    adjusted, plain = (
        np.abs(score(gappy, 10, name).score - score(ratings, 10).score).max()
        for name in ("adjusted", "zscore")
    )
    assert adjusted < min(plain / 2, 0.02)


@pytest.mark.parametrize("design", [(60, 60, 3), (8, 300, 30), (30, 200, 20), (200, 100, 10)])
def test_it_is_no_worse_than_the_papers_rule_on_random_subsets(design):
    random = np.random.default_rng(2)
    studies = [simulated(random, *design) for _ in range(20)]
    assert np.mean([true_reliability(*s) - true_reliability(*s, "zscore") for s in studies]) > 0


def test_how_someone_uses_the_scale_changes_nothing(case):
    ratings, random = case[0], np.random.default_rng(3)
    offset, factor = random.uniform(0.2, 5, (2, len(ratings.participants)))[:, ratings.participant]
    stretched = replace(ratings, value=20 * offset + factor * ratings.value)
    assert score(stretched).score == pytest.approx(score(ratings).score, abs=1e-3)


def test_a_narrow_list_stays_narrow_beside_a_wide_one():
    random = np.random.default_rng(4)
    truth = np.concatenate([random.normal(30, 4, 40), random.normal(60, 16, 40)])
    ratings = Population(truth + random.normal(0, 5, (40, 80))).study(random, 40, two_lists)
    found = score(ratings).score
    assert np.corrcoef(found, truth)[0, 1] > 0.99
    assert found[:40].std() / found[40:].std() == pytest.approx(0.25, abs=0.08)


def test_sets_that_nobody_links_are_each_scored_by_the_papers_rule():
    gap = [None] * 6
    ratings = from_grid(
        a=[1, 2, 3, 4, 5, 7], b=[2, 1, 4, 3, 6, 8], c=[*gap, 1, 5, 9, 20], d=[*gap, 2, 4, 9, 15]
    )
    assert score(ratings).score == pytest.approx(score(ratings, estimator="zscore").score)
    found = reliability(ratings)
    assert (found.separate_sets, found.ceiling) == (2, None)
    assert found.split_half_low > 0


def test_a_chain_of_lists_recovers_a_trend():
    random = np.random.default_rng(5)
    person = np.repeat(np.arange(100), 20)
    image = person // 10 * 15 + np.tile(np.arange(20), 100)
    truth = np.linspace(0, 100, image.max() + 1) + random.normal(0, 8, image.max() + 1)
    value = truth[image] + random.normal(0, 10, 100)[person] + random.normal(0, 6, len(image))
    names = [f"{number:03}" for number in range(len(truth))]
    found = score(Ratings(names[:100], names, person, image, value)).score
    assert np.corrcoef(found, truth)[0, 1] > 0.98


def noisy_chain(random, trend):
    """Ten lists of 20 images, each with five raters, and four images in common with the next."""
    person = np.repeat(np.arange(50), 20)
    image = person // 5 * 16 + np.tile(np.arange(20), 50)
    truth = np.linspace(0, trend, 164) + random.normal(0, 8, 164)
    value = truth[image] + random.normal(0, 8, 50)[person] + random.normal(0, 12, len(image))
    names = [f"{number:03}" for number in range(len(truth))]
    return Ratings(names[:50], names, person, image, value), pd.Series(truth, names)


def test_a_trend_along_weakly_linked_lists_is_recovered_with_an_honest_reliability():
    random = np.random.default_rng(8)
    studies = [noisy_chain(random, trend=50) for _ in range(8)]
    true = np.mean([true_reliability(*study) for study in studies])
    assert true > 0.9**2
    reported = np.mean([reliability(ratings).split_half for ratings, _ in studies])
    assert reported == pytest.approx(true, abs=0.06)


def test_weak_links_between_equal_lists_invent_no_trend():
    random = np.random.default_rng(9)
    studies = [noisy_chain(random, trend=0) for _ in range(8)]
    assert min(true_reliability(*s) - true_reliability(*s, "zscore") for s in studies) > -0.03


def test_agreement_is_with_the_others_on_the_scale_of_the_scores(case):
    ratings, truth = case
    # This rater of every image is perfect, which plain z-scores of the others cannot show.
    people = [ratings.participants[code] for code in ratings.participant] + ["all"] * len(truth)
    images = [ratings.images[code] for code in ratings.image] + list(truth.index)
    ratings = Ratings.from_names(people, images, [*ratings.value, *truth])
    for excluded in ([], ["all"]):
        found = [participant_quality(ratings, excluded, estimator=e)[0] for e in ESTIMATORS]
        assert [person.agreement > 0.97 for person in found] == [True, False, True]


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("design", [complete, subsets(10)])
def test_an_estimate_at_hand_gives_the_same_quality(estimator, design):
    random = np.random.default_rng(6)
    ratings = Population.simulated(random, raters=50).study(random, 12, design)
    at_hand = estimate(ratings.select(ratings.participant > 0), estimator=estimator)
    assert participant_quality(ratings, ["0000"], estimator=at_hand) == participant_quality(
        ratings, ["0000"], estimator=estimator
    )


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_tiny_and_noiseless_studies_give_finite_figures_without_a_warning(estimator):
    random = np.random.default_rng(7)
    for _ in range(25):
        people, images = random.integers(1, 9), random.integers(3, 9)
        grid = np.arange(images) % 3 + random.integers(random.integers(1, 4), size=(people, images))
        gaps = np.where(random.random(grid.shape) < 0.25, None, grid)
        ratings = from_grid(first=[0, 1, 2], **{f"P{row}": gaps[row] for row in range(people)})
        with np.errstate(divide="raise", invalid="raise"):
            scores, found = score(ratings, 1, estimator), reliability(ratings, 1, estimator)
        assert np.isfinite([scores.score, scores.mean, scores.mean_rating]).all()
        assert (np.isfinite(scores.ci_low) == (scores.count > 1)).all()
        assert not found or 0 <= found.split_half_low <= found.split_half <= found.split_half_high
