import math
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from intricacy.errors import InputError
from intricacy.scoring import ESTIMATORS, Ratings, participant_quality, reliability, score
from intricacy.scoring.groups import Groups
from tests.library.scoring.simulation import from_grid, simulated


def test_a_small_example_worked_out_on_paper():
    # The z-scores are (-1, 0, 1) twice and (-1, 1, 0) once, and t(0.975, 2) is 4.302653.
    scores = score(from_grid(a=[10, 20, 30], b=[40, 60, 80], c=[1, 5, 3]))
    assert scores.score == pytest.approx([-1, 1 / 3, 2 / 3])
    assert scores.mean_rating == pytest.approx([17, 85 / 3, 113 / 3])
    assert scores.ci_high - scores.score == pytest.approx([0, 4.302653 / 3, 4.302653 / 3])
    assert scores.score - scores.ci_low == pytest.approx([0, 4.302653 / 3, 4.302653 / 3])


def test_an_outlier_is_dropped_in_one_pass_at_the_set_width():
    # One of six who differs lies 5 / sqrt(6) = 2.04 SDs from the mean.
    ratings = from_grid(**{name: [0, 50, 100] for name in "abcde"}, f=[90, 50, 10])
    scores = score(ratings)
    assert (scores.n.tolist(), scores.outliers.tolist()) == ([5, 6, 5], [1, 0, 1])
    assert scores.score.tolist() == [-1, 0, 1]
    assert scores.mean_rating.tolist() == [0, 50, 100]
    assert scores.mean == pytest.approx([15, 50, 85])
    assert scores.sd == pytest.approx([90 / math.sqrt(6), 0, 90 / math.sqrt(6)])
    assert scores.count.tolist() == [6, 6, 6]
    # The outlier was a close call, so the interval holds the mean of all six as well.
    assert scores.ci_high[0] > -2 / 3
    assert not score(ratings, outlier_sd=2.1).outliers.any()


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_mean_sd_and_count_are_those_of_all_first_ratings(estimator):
    ratings, _ = simulated(np.random.default_rng(0), 40, 30, 20)
    scores = score(ratings, estimator=estimator)
    plain = pd.Series(ratings.value).groupby(ratings.image).agg(["mean", "std", "count"])
    assert np.column_stack([scores.mean, scores.sd, scores.count]) == pytest.approx(plain.values)


def test_rounding_makes_no_outlier():
    people = {name: [0, 50, 100] for name in "abcdefgh"}
    assert not score(from_grid(**people, z=[0.1, 0.2, 0.3])).outliers.any()


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_who_cannot_be_scored_is_left_out_with_the_reason(estimator):
    ratings = from_grid(good=[1, 2, 3], flat=[0.1] * 7, brief=[None, None, 9, 5])
    scores = score(ratings, estimator=estimator)
    assert scores.left_out == {
        "brief": "rated fewer than three images",
        "flat": "gave every image the same rating",
    }
    assert (scores.images, scores.participants) == (["0", "1", "2"], 1)
    assert np.isnan(scores.ci_low).all()


def test_only_the_first_showing_counts():
    ratings = Ratings.from_names(list("aaaaa"), list("xyxzx"), [10, 20, 99, 30, 0])
    assert score(ratings).mean_rating.tolist() == [10, 20, 30]


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_no_ratings_give_no_scores(estimator):
    nothing = Ratings.from_names([], [], [])
    assert list(score(nothing, estimator=estimator).rows()) == []
    assert (reliability(nothing), participant_quality(nothing)) == (None, [])


@pytest.mark.parametrize("estimator", ESTIMATORS)
def test_neither_order_nor_names_change_a_single_bit(estimator):
    random = np.random.default_rng(0)
    ratings, _ = simulated(random, 40, 30, 20)
    rows = random.permutation(len(ratings))
    keys = random.permutation(1000)
    other = Ratings.from_ids(
        keys[ratings.participant[rows]],
        keys[ratings.image[rows]],
        ratings.value[rows],
        participants={key: f"other {key}" for key in keys},
        images=dict(zip(keys, ratings.images, strict=False)),
    )
    first, second = (list(score(r, estimator=estimator).rows()) for r in (ratings, other))
    assert first == second
    assert reliability(ratings) == reliability(other)


@given(st.lists(st.floats(-1e6, 1e6), min_size=1, max_size=200))
def test_group_sums_are_accurate_and_medians_exact(values):
    groups, array = Groups(np.zeros(len(values), np.intp), 2), np.array(values)
    assert groups.sum(array) == pytest.approx([math.fsum(values), 0], rel=1e-15, abs=1e-18)
    assert groups.sum(array)[0] == groups.sum(np.sort(array))[0]
    np.testing.assert_equal(groups.median(array), [np.median(values), np.nan])


@pytest.mark.parametrize(("participants", "each"), [(4, 60), (25, 60), (30, 10), (100, 10)])
def test_the_rater_models_intervals_cover_the_truth(participants, each):
    random, covered = np.random.default_rng(1), []
    for _ in range(15):
        ratings, truth = simulated(random, participants, 60, each)
        rows = score(ratings, estimator="p913").rows()
        covered += [low < truth[image] < high for image, n, _, _, _, low, high, *_ in rows if n > 1]
    assert 0.92 < np.mean(covered) < 0.995


@pytest.mark.parametrize("participants", [5, 25])
def test_the_papers_intervals_cover_the_score_of_a_vast_study(participants):
    ratings, _ = simulated(np.random.default_rng(2), 2000, 50, 50)
    truth = score(ratings).score
    studies = [score(ratings.select(ratings.participant // participants == k)) for k in range(40)]
    assert 0.93 < np.mean([(s.ci_low < truth) & (truth < s.ci_high) for s in studies]) < 0.97


def test_the_rater_model_is_solved_where_only_a_chain_of_raters_links_the_images():
    random = np.random.default_rng(4)
    person = np.repeat(np.arange(150), 8)
    image = 2 * person + np.tile(np.arange(8), 150)
    truth = np.linspace(20, 80, image.max() + 1)
    value = truth[image] + random.normal(0, 10, 150)[person]  # each has a bias, and no noise
    names = [f"{number:03}" for number in range(len(truth))]
    found = score(Ratings(names[:150], names, person, image, value), estimator="p913").score
    assert found - found.mean() == pytest.approx(truth - truth.mean(), abs=0.01)


def test_the_rater_models_intervals_allow_for_errors_that_pile_up_along_a_chain():
    random, covered = np.random.default_rng(5), []
    person = np.repeat(np.arange(60), 12)
    image = 3 * person + np.tile(np.arange(12), 60)
    names = [f"{number:03}" for number in range(image.max() + 1)]
    for _ in range(20):
        truth, bias = random.normal(50, 15, len(names)), random.normal(0, 10, 60)
        value = truth[image] + bias[person] + random.normal(0, 15, len(image))
        found = score(Ratings(names, names, person, image, value), estimator="p913")
        covered += list(((found.ci_low < truth) & (truth < found.ci_high))[found.n > 1])
    assert 0.9 < np.mean(covered) < 0.995


def test_among_three_raters_none_takes_over_the_rater_model():
    ratings, _ = simulated(np.random.default_rng(3), 3, 50, 50)
    scores = score(ratings, estimator="p913")
    assert np.corrcoef(scores.score, scores.mean_rating)[0, 1] > 0.97


def test_memory_follows_the_ratings_and_not_participants_times_images():
    person = np.repeat(np.arange(30_000), 3)
    image = (person + np.tile([0, 1, 2], 30_000)) % 30_000
    names = list(map(str, range(30_000)))
    ratings = Ratings(names, names, person, image, image % 7 + person % 2.0)
    tracemalloc.start()
    try:
        assert len(score(ratings).images) == len(participant_quality(ratings)) == 30_000
        assert tracemalloc.get_traced_memory()[1] < 500 * len(ratings)
    finally:
        tracemalloc.stop()


def test_bad_arguments_are_refused():
    ratings = from_grid(a=[1, 2, 3])
    with pytest.raises(InputError, match="at least 1 SD"):
        score(ratings, outlier_sd=math.nan)
    with pytest.raises(InputError, match="zscore or p913"):
        score(ratings, estimator="median")
    with pytest.raises(InputError, match="finite"):
        replace(ratings, value=np.array([1, np.nan, 3]))
    with pytest.raises(InputError, match="one participant, one image and one value"):
        Ratings.from_names(["a"], ["x", "y"], [1])


def test_scores_follow_ratings_that_are_changed_in_place():
    ratings = from_grid(a=[10, 20, 30], b=[40, 60, 80], c=[1, 5, 3])
    before = score(ratings).score
    ratings.value[:] = 100 - ratings.value
    assert score(ratings).score == pytest.approx(-before)
