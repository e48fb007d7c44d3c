import pytest

from intricacy_web.results.histogram import histogram


@pytest.mark.parametrize(
    ("ratings", "scale", "lows", "counts"),
    [
        ([-1, 2, 2], (-2, 2), [-2, -1, 0, 1, 2], [0, 1, 0, 0, 2]),
        ([1, 2.5], (1, 3), [1, 1.5, 2, 2.5, 3], [1, 0, 0, 1, 0]),
        ([0, 10], (0, 10), range(11), [1, *[0] * 9, 1]),
        ([0, 0.33], (0, 10), range(10), [2, *[0] * 9]),
        ([50, 100], (0, 100), range(0, 100, 10), [0, 0, 0, 0, 0, 1, 0, 0, 0, 1]),
        ([4.2, 4.2], None, [4.2], [2]),
        ([], (1, 7), [], []),
    ],
)
def test_a_short_scale_has_a_bar_for_each_point(ratings, scale, lows, counts):
    bars = histogram(ratings, scale)
    assert [(bar.low, bar.count) for bar in bars] == list(zip(lows, counts, strict=True))
