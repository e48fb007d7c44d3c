import numpy as np
import pytest

from intricacy.scoring import ESTIMATORS, reliability, score
from tests.library.scoring.populations import Population, check, complete, subsets, two_lists


def covered(population, participants, studies):
    random = np.random.default_rng(0)
    truth = score(population.vast_study(random, complete)).score
    found = [score(population.study(random, participants, complete)) for _ in range(studies)]
    return np.mean([(scores.ci_low < truth) & (truth < scores.ci_high) for scores in found])


@pytest.mark.parametrize("participants", [10, 20, 100])
@pytest.mark.parametrize("name", ["set1", "set2", "set3"])
def test_intervals_hold_the_score_of_very_many_real_raters(shared_data, name, participants):
    population = Population.read(shared_data / "patterns" / name / "ratings.csv")
    assert 0.93 <= covered(population, participants, 300) <= 0.97


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize(
    ("design", "participants"), [(complete, 20), (two_lists, 40), (subsets(8), 200)]
)
def test_intervals_and_reliability_are_those_of_the_estimator(estimator, design, participants):
    random = np.random.default_rng(1)
    found = check(random, [Population.simulated(random)], participants, design, estimator, 30)
    assert 0.93 <= found.scores_covered <= 0.98
    assert found.mean_estimate == pytest.approx(found.true_reliability, abs=0.025)


def test_reliability_pays_for_a_narrow_outlier_limit():
    random = np.random.default_rng(2)
    truth = random.normal(size=1000)
    population = Population(truth + random.normal(0, 3, (3000, 1000)))
    studies = [population.study(random, 40, complete) for _ in range(6)]
    true, found = np.mean(
        [
            [
                [np.corrcoef(score(s, width).score, truth)[0, 1] ** 2 for width in (1, 10)],
                [reliability(s, width).split_half for width in (1, 10)],
            ]
            for s in studies
        ],
        axis=0,
    )
    assert true[0] < true[1] - 0.04
    assert found == pytest.approx(true, abs=0.02)


@pytest.mark.parametrize("estimator", ESTIMATORS)
@pytest.mark.parametrize("design", [complete, subsets(8)])
def test_random_answers_seldom_get_a_ceiling(estimator, design):
    random = np.random.default_rng(3)
    population = Population(random.normal(size=(5000, 30)))
    found = [reliability(population.study(random, 20, design), 2, estimator) for _ in range(30)]
    assert sum(each.ceiling is not None for each in found) <= 2
