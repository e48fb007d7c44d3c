import json
from dataclasses import replace
from functools import partial
from statistics import mean, stdev

import numpy as np
import pytest
from scipy.special import expit
from threadpoolctl import threadpool_info, threadpool_limits

from intricacy import InputError
from intricacy.measures import MEASURES, PAPER_MEASURES
from intricacy.models import MIN_IMAGES, Fit, Inputs, fit, swarm, threads
from intricacy.models.pictures import image_numbers
from intricacy.models.pso import PsoLearner
from intricacy.models.ridge import RidgeLearner
from intricacy.models.statistics import correlation
from intricacy.models.swarm import Swarm
from intricacy.models.validation import draw_folds, out_of_fold

LEARNERS = {"pso": partial(PsoLearner, seed=0, runs=8), "ridge": RidgeLearner}


def test_the_papers_scores_are_fitted_about_as_well_as_in_the_paper(rs1):
    found = fit(*rs1)
    assert 0.82 <= found.train_pearson < 0.87  # 0.86 in the paper, with one more measure
    assert found.runs.count == 1000
    assert 0.79 < found.runs.min < found.runs.mean < found.runs.max < 0.87
    assert found.cv.spearman.value == pytest.approx(0.68, abs=0.04)


def test_the_planted_weights_are_found_and_the_others_called_unstable(fitted):
    weights = {weight.measure: weight for weight in fitted.weights}
    assert tuple(weights) == PAPER_MEASURES
    regions, energy = weights.pop("regions"), weights.pop("energy")
    assert energy.value / regions.value == pytest.approx(-0.5, abs=0.15)
    assert regions.low > 0 > energy.high
    assert sum(weight.stable for weight in weights.values()) <= 1
    assert fitted.model.logistic.right > fitted.model.logistic.left


def test_a_runs_fitness_is_pearsons_r_of_its_best_rising_logistic(simulate):
    inputs, scores = simulate(noise=0.3)
    values = inputs.matrix(PAPER_MEASURES[:8])
    solutions, fitness = Swarm(values).run_batch(scores, np.random.SeedSequence(0), 300)
    assert np.abs(solutions).max() <= 1
    assert len(np.unique(solutions, axis=0)) == len(solutions)
    for weights, claimed in zip(solutions, fitness, strict=True):
        x = values @ weights
        centres, slopes = np.linspace(x.min(), x.max(), 60), np.geomspace(0.05, 5, 40) / x.std()
        curves = expit(slopes[:, None, None] * (x - centres[:, None])).reshape(-1, len(x))
        curves -= curves.mean(axis=1, keepdims=True)
        r = curves @ scores / curves.std(axis=1) / scores.std() / len(x)
        assert claimed == pytest.approx(r.max(), abs=0.002)


def test_runs_that_search_samples_find_the_weights_and_are_judged_on_all(simulate, monkeypatch):
    inputs, scores = simulate(600, noise=0.3)
    whole = PsoLearner(inputs, 0, 80).search(scores)
    monkeypatch.setattr(swarm, "MAX_SEARCHED_IMAGES", 200)
    sampled = PsoLearner(inputs, 0, 80).search(scores)
    assert np.corrcoef(sampled[0].mean(axis=0), whole[0].mean(axis=0))[0, 1] > 0.99
    assert whole[1].max() - 0.05 < sampled[1].min() < sampled[1].max() < whole[1].max()


@pytest.mark.parametrize("kind", LEARNERS)
def test_shuffled_scores_are_not_predicted_above_chance(rs1, kind):
    inputs, scores = rs1
    rng = np.random.default_rng(0)
    shuffled = np.array([rng.permutation(scores) for _ in range(100)])
    folds = draw_folds(image_numbers(inputs))[:1]
    held_out = [out_of_fold(LEARNERS[kind], inputs, row, folds) for row in shuffled]
    r = [correlation(*pair, folds).value for pair in zip(held_out, shuffled, strict=True)]
    assert abs(np.mean(r)) < 3 * np.std(r) / np.sqrt(len(r))


def test_a_fit_to_noise_looks_good_only_in_training(simulate):
    found = fit(simulate()[0], np.random.default_rng(1).normal(size=40))
    assert found.train_pearson > 0.4
    assert found.cv.pearson.low < 0


@pytest.mark.parametrize("kind", LEARNERS)
def test_nothing_about_a_held_out_image_reaches_its_folds_model(simulate, kind):
    inputs, scores = simulate()
    folds = np.arange(40)[None] % 5
    before = out_of_fold(LEARNERS[kind], inputs, scores, folds)
    scores[0] = 99
    inputs.measures["regions"][0] = -99
    after = out_of_fold(LEARNERS[kind], inputs, scores, folds)
    assert after[0, 5::5].tolist() == before[0, 5::5].tolist()
    assert after[0, 1] != before[0, 1]


def test_copies_of_an_image_share_a_fold(simulate):
    twice = simulate()[0].take(np.tile(np.arange(40), 2))
    folds = draw_folds(image_numbers(twice))
    assert (folds[:, :40] == folds[:, 40:]).all()


@pytest.mark.parametrize("kind", LEARNERS)
def test_names_order_and_cores_do_not_matter(simulate, kind, monkeypatch):
    inputs, scores = simulate(20)
    first = fit(inputs, scores, kind, seed=3)
    order = np.random.default_rng(0).permutation(20)
    monkeypatch.setattr(threads, "cores", lambda: 5)
    second = fit(replace(inputs.take(order), names=["x"] * 20), scores[order], kind, seed=3)
    assert second.model.to_dict() == first.model.to_dict()
    assert (second.cv, second.weights, second.runs) == (first.cv, first.weights, first.runs)
    assert second.out_of_fold.tolist() == first.out_of_fold[:, order].tolist()
    assert second.predictions == pytest.approx(first.predictions[order])


def test_work_on_all_cores_leaves_blas_one_thread():
    with threadpool_limits(2, "blas"):
        [pools] = threads.in_threads(lambda _: threadpool_info(), [0])
    assert {pool["num_threads"] for pool in pools if pool["user_api"] == "blas"} == {1}


def test_another_seed_gives_other_runs(simulate, fitted):
    assert fit(*simulate(), seed=1).runs.mean != fitted.runs.mean


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_constant_measure_has_no_weight(simulate, kind):
    inputs, scores = simulate(20)
    inputs.measures["colors"][:] = 0.1
    (weight,) = (w for w in fit(inputs, scores, kind).weights if w.measure == "colors")
    assert (weight.value, weight.low, weight.high) == (0, 0, 0)


@pytest.mark.parametrize("kind", LEARNERS)
def test_folds_in_which_nothing_varies_are_survived(simulate, kind):
    inputs, _ = simulate(MIN_IMAGES)
    json.dumps(fit(inputs, np.arange(MIN_IMAGES) == 3, kind).to_dict(), allow_nan=False)


def test_the_interval_holds_new_images(simulate):
    model = fit(*simulate(300), "ridge").model
    inputs, scores = simulate(4000, seed=1)
    low, high = np.transpose([model.interval(value) for value in model.predict(inputs)])
    assert np.mean((low < scores) & (scores < high)) == pytest.approx(0.95, abs=0.03)


def test_the_interval_is_not_narrowed_by_overfitting(simulate):
    model = fit(*simulate(MIN_IMAGES, noise=0.5)).model
    inputs, scores = simulate(1000, noise=0.5, seed=1)
    assert np.mean(np.abs(model.predict(inputs) - scores) < model.margin) > 0.85


def test_the_cross_validated_error_is_of_single_models_not_of_their_mean(fitted):
    assert fitted.cv.rmse.value == pytest.approx(
        np.sqrt(np.mean((fitted.out_of_fold - fitted.scores) ** 2))
    )


def test_the_runs_are_summarised_and_averaged(fitted, simulate):
    inputs, scores = simulate()
    order = image_numbers(inputs).argsort()
    solutions, fitness = PsoLearner(inputs.take(order), 0, 1000).search(scores[order])
    assert [fitted.runs.mean, fitted.runs.sd] == pytest.approx([mean(fitness), stdev(fitness)])
    assert [w.value for w in fitted.weights] == pytest.approx([*map(mean, solutions.T)])
    assert [w.run_sd for w in fitted.weights] == pytest.approx([*map(stdev, solutions.T)])


def test_a_weights_interval_leaves_out_5_in_100_of_its_distribution(simulate, monkeypatch):
    """The k-th smallest of 100 values has k / 101 of their distribution below it."""
    places = np.tile(np.arange(1, 101)[:, None] / 101, len(MEASURES))
    monkeypatch.setattr("intricacy.models.weights.in_threads", lambda refit, samples: places)
    weight = fit(*simulate(20), "ridge").weights[0]
    assert (weight.low, weight.high) == pytest.approx((0.025, 0.975))
    assert weight.resample_sd == pytest.approx(stdev(places[:, 0]))


def test_a_prediction_does_not_depend_on_the_other_images(fitted, simulate):
    inputs, _ = simulate(seed=1)
    alone = fitted.model.predict(inputs.take(np.array([0])))
    assert fitted.model.predict(inputs)[0] == pytest.approx(alone[0])


def test_a_fit_survives_json(fitted, simulate):
    back = Fit.from_dict(json.loads(json.dumps(fitted.to_dict())))
    assert back.to_dict() == fitted.to_dict()
    assert back.model.predict(simulate()[0]).tolist() == fitted.predictions.tolist()


def test_bad_input_is_named(simulate):
    inputs, scores = simulate()
    gap = np.where(np.arange(40) == 7, np.nan, scores)
    cases = {
        "At least 15 scored images are needed; there are 14": simulate(14),
        "40 images, but 39 scores": (inputs, scores[1:]),
        "7.png has no usable score": (inputs, gap),
        "0.png has no usable score": (inputs, scores * 1e300),
        "the same score": (inputs, np.ones(40)),
        "7.png has no usable value for colors": (Inputs(inputs.names, {"colors": gap}), scores),
        "include only 4": (inputs.take(np.arange(40) % 4), scores),
        "at least one of": (Inputs(inputs.names, {"subband_entropy": scores}), scores),
        "no kind of model 'svm'": (inputs, scores, "svm"),
    }
    for message, arguments in cases.items():
        with pytest.raises(InputError, match=message):
            fit(*arguments)
