from dataclasses import replace

import numpy as np
import pytest

from intricacy.models import BASELINES, Comparison, Inputs, Needs, compare, fit, read_study
from intricacy.models.permutation import cross_validated, shuffles
from intricacy.models.ridge import RidgeLearner
from intricacy.models.validation import Split, draw_folds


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


def test_a_shuffle_moves_a_pictures_scores_as_one_to_a_picture_as_large():
    pictures = np.random.default_rng(0).permutation(np.r_[:40, :20, :10])
    sets = shuffles(pictures * 1.0, pictures, 9, seed=0)
    sources = (sets * pictures.std() + pictures.mean()).round().astype(int)
    sizes = np.bincount(pictures)
    assert (sizes[sources] == sizes[pictures]).all()
    assert [len({*zip(pictures, row, strict=True)}) for row in sources] == [40] * 9
    assert (np.sort(sources) == np.sort(pictures)).all()
    assert (sources != pictures).mean() > 0.8


def test_a_permutation_test_never_trains_on_what_it_predicts(simulate):
    (inputs, scores), shared = simulate(), []

    def trial(known, sets, new):
        shared.append(set(known.names) & set(new.names))
        return np.full((len(sets), len(new)), 0.1)

    rows = np.arange(40)
    assert not cross_validated(
        [trial], inputs, shuffles(scores, rows, 9, 0), draw_folds(rows)
    ).any()
    assert shared == [set()] * 50


@pytest.mark.parametrize(("count", "group_size"), [(24, 1), (36, 3), (800, 1)])
def test_p_is_the_rank_of_the_printed_r_among_those_printed_for_shuffles(
    simulate, count, group_size, monkeypatch
):
    monkeypatch.setattr("intricacy.models.weights.RESAMPLES", 2)
    inputs, scores = simulate(count, noise=count / 30)
    inputs = replace(inputs, groups=[str(row // group_size) for row in range(count)])
    split = Split.of(inputs, scores)
    ordered, sets = inputs.take(split.order), shuffles(scores[split.order], split.pictures, 9, 0)
    printed = np.array([fit(ordered, row, "ridge").cv.pearson.value for row in sets])

    def ridge(known, sets, new):
        return RidgeLearner(known).predict_each(sets, new)

    assert cross_validated([ridge], ordered, sets, split.folds)[0] == pytest.approx(
        printed, abs=1e-5
    )
    own = compare(fit(inputs, scores, "ridge"), inputs, (), permutations=9).contenders[0]
    assert own.p == (1 + (printed >= own.cv.pearson.value).sum()) / 10


def test_the_seed_moves_p_only_by_monte_carlo_error(shared_data):
    folder = shared_data / "patterns/set1"
    needs = Needs(["contrast", "regions", "edge_density", "compression_ratio"])
    inputs, scores = read_study(
        folder / "expected-scores.csv", folder / "images", None, needs, print
    )
    fits = (fit(inputs, scores, "ridge", seed) for seed in range(4))
    p = np.array([compare(each, inputs, ["regions"]).contenders[-1].p for each in fits])
    assert len(set(p)) > 1
    assert np.abs(p - p.mean()).max() < 3 * np.sqrt(p.mean() * (1 - p.mean()) / 1000)


def test_a_measure_that_falls_is_as_significant_as_one_that_rises(simulate):
    inputs, scores = simulate()
    found = compare(fit(inputs, -scores, "ridge"), inputs, ["regions"], permutations=99)
    assert found.contenders[-1].p == 1 / 100
