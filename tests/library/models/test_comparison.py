import numpy as np
import pytest

from intricacy.models import BASELINES, Comparison, Inputs, compare, fit
from intricacy.models.permutation import PermutationTest


@pytest.fixture(scope="module")
def compared(fitted, simulate):
    found = compare(fitted, simulate()[0], ("energy", *BASELINES), permutations=99)
    return {contender.name: contender for contender in found.contenders}


def test_the_fit_comes_first_with_its_own_figures(compared, fitted):
    assert list(compared) == ["pso", "ridge", "energy", *BASELINES]
    assert (compared["pso"].cv, compared["pso"].difference) == (fitted.cv, None)


def test_a_rival_has_the_figures_of_its_own_fit(compared, simulate):
    ridge = fit(*simulate(), "ridge")
    assert (compared["ridge"].cv, compared["ridge"].train_pearson) == (
        ridge.cv,
        ridge.train_pearson,
    )


def test_signal_is_told_from_noise(compared):
    assert compared["pso"].p == compared["ridge"].p == 1 / 100
    assert compared["ridge"].difference.low < 0 < compared["ridge"].difference.high
    assert compared["energy"].logistic.right < compared["energy"].logistic.left
    for name in BASELINES:
        gap = compared["pso"].cv.pearson.value - compared[name].cv.pearson.value
        assert compared[name].difference.value == pytest.approx(gap)
        assert compared[name].difference.low > 0
        assert compared[name].p > 0.05


def test_p_values_of_noise_are_uniform(simulate):
    inputs, _ = simulate(20)
    p = []
    for seed in range(4):
        fitted = fit(inputs, np.random.default_rng(seed).normal(size=20), "ridge")
        p += [each.p for each in compare(fitted, inputs, permutations=19).contenders]
    assert np.mean(p) == pytest.approx(0.525, abs=0.12)
    assert np.mean(np.array(p) <= 0.05) < 0.13


def test_only_what_the_inputs_allow_is_compared(simulate):
    inputs, scores = simulate()
    inputs = Inputs(inputs.names, {"subband_entropy": inputs.measures["regions"]})
    found = compare(fit(inputs, scores, "ridge"), inputs, permutations=0)
    assert [(c.name, c.p) for c in found.contenders] == [("ridge", None), ("subband_entropy", None)]
    assert Comparison.from_dict(found.to_dict()) == found


def test_a_single_measure_is_cross_validated_too(compared):
    for name in BASELINES:  # noise, to which a logistic always fits a little
        assert compared[name].cv.pearson.value < compared[name].train_pearson - 0.1


@pytest.mark.parametrize("count", [20, 300, 600])
def test_a_permutation_keeps_copies_together(simulate, count):
    pictures = np.random.default_rng(0).permutation(np.r_[:count, : count // 2, : count // 4])
    inputs = simulate(count)[0].take(pictures)
    test = PermutationTest(inputs, pictures * 1.0, pictures, seed=0, permutations=9)
    assert len(test.inputs) == min(len(pictures), 500)
    assert len(set(test.inputs.names)) == min(count, 500)

    def trial(known, sets, new):
        assert not set(known.names) & set(new.names)
        for row in sets:  # Each picture has one score, and each score one picture.
            assert len({*zip(known.names, row, strict=True)}) == len({*known.names}) == len({*row})
        assert [f"{score:.0f}.png" for score in sets[0]] == known.names
        assert (sets[1:] != sets[0]).mean() > 0.7
        return np.zeros((len(sets), len(new)))

    test.p_values({"constant": trial})


def test_a_permutation_test_never_trains_on_what_it_predicts(simulate):
    shared = []

    def trial(known, sets, new):
        shared.append(set(known.names) & set(new.names))
        return np.zeros((len(sets), len(new)))

    test = PermutationTest(*simulate(), np.arange(40), seed=0, permutations=9)
    assert test.p_values({"constant": trial}) == {"constant": 1}
    assert shared == [set()] * 5


def test_a_measure_that_falls_is_as_significant_as_one_that_rises(simulate):
    inputs, scores = simulate()
    found = compare(fit(inputs, -scores, "ridge"), inputs, ["regions"], permutations=99)
    assert found.contenders[-1].p == 1 / 100
