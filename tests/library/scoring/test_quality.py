from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import zscore

from intricacy.scoring import Ratings, participant_quality, score
from tests.library.scoring.simulation import from_grid, simulated

A, B, C = [1, 2, 3, 4, 5, 6], [2, 1, 4, 3, 6, 5], [6, 1, 5, 2, 2, 3]


def test_agreement_is_with_everyone_else():
    found = participant_quality(from_grid(a=A, b=B, c=C))
    assert found[0].agreement == pytest.approx(np.corrcoef(A, zscore(B) + zscore(C))[0, 1])


def test_nobody_is_compared_with_the_excluded():
    a, _, c = participant_quality(from_grid(a=A, b=B, c=C), excluded=["c"])
    assert a.agreement == pytest.approx(np.corrcoef(A, B)[0, 1])
    assert c.agreement == pytest.approx(np.corrcoef(C, zscore(A) + zscore(B))[0, 1])


def test_consistency_compares_the_two_showings():
    ratings = Ratings.from_names(["a"] * 12, list("uvwxyzzyxwvu"), A + B[::-1])
    [found] = participant_quality(ratings)
    assert (found.images, found.repeats, found.repeat_difference) == (6, 6, 1)
    assert found.consistency == pytest.approx(np.corrcoef(A, B)[0, 1])
    assert (found.agreement, found.median_ms) == (None, None)


def test_planted_careless_raters_are_flagged_but_still_scored():
    random = np.random.default_rng(0)
    ratings, _ = simulated(random, 20, 60, 60, noise=8)
    person, value = ratings.participant, ratings.value.copy()
    value[person == 1] = 50
    value[person == 2] = random.permutation(value[person == 2])
    value[np.flatnonzero(person == 3)[6:]] = 33.3
    times = np.where(person == 4, 300, 2000.0)
    times[::7] = np.nan
    ratings = replace(ratings, value=value, response_ms=times)

    flags = {q.participant: q.flags for q in participant_quality(ratings) if q.flags}
    assert "constant" in flags.pop("P3")
    assert flags == {"P1": ("constant",), "P2": ("disagrees",), "P4": ("hurried",)}
    assert list(score(ratings).left_out) == ["P1"]


def test_a_short_list_of_images_rarely_flags_an_honest_rater():
    ratings, _ = simulated(np.random.default_rng(1), 500, 400, 10)
    assert np.mean([bool(person.flags) for person in participant_quality(ratings)]) < 0.025


def test_hurried_means_a_median_under_half_a_second():
    times = [100, 499, 9000, 100, 500, 9000]
    ratings = Ratings.from_names(list("aaabbb"), list("xyzxyz"), [1, 2, 3] * 2, times)
    found = participant_quality(ratings)
    assert [(q.median_ms, q.flags) for q in found] == [(499, ("hurried",)), (500, ())]
    assert participant_quality(ratings, only_flagged=True) == found[:1]
