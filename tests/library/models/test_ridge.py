from dataclasses import replace

import numpy as np
import pytest

from intricacy.models import FEATURES, Inputs, fit
from intricacy.models.ridge import PENALTIES, RidgeLearner

SIZE = 300
TRUTH = np.random.default_rng(9).normal(size=SIZE)


def embedded(count, seed):
    rng = np.random.default_rng(seed)
    embeddings = rng.normal(5, 1, (count, SIZE)).astype(np.float32)
    inputs = Inputs([""] * count, {name: rng.random(count) for name in FEATURES}, embeddings)
    return inputs, embeddings @ TRUTH + 30 * inputs.measures[FEATURES[0]] + rng.normal(size=count)


@pytest.fixture(scope="module")
def start():
    inputs, scores = embedded(900, 0)
    return RidgeLearner(inputs, deep=True)(scores)


@pytest.mark.parametrize("count", [10, 60, 700])  # fewer images than measures, and more
def test_the_weights_are_the_textbook_ones_for_some_penalty(simulate, count):
    inputs, scores = simulate(count)
    model = RidgeLearner(inputs)(scores)
    x = inputs.matrix(model.measures)
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    textbook = [np.linalg.solve(z.T @ z + 13 * p * np.eye(13), z.T @ scores) for p in PENALTIES]
    weights = [term.weight for term in model.terms]
    assert any(np.allclose(weights, expected) for expected in textbook)
    assert model.predict(inputs) == pytest.approx(scores.mean() + z @ weights)


def test_noise_is_shrunk_and_signal_is_not(simulate):
    inputs, scores = simulate(200)
    learner, noise = RidgeLearner(inputs), np.random.default_rng(1).normal(size=200)
    assert learner(scores).predict(inputs).std() > 0.9 * scores.std()
    assert learner(noise).predict(inputs).std() < 0.1 * noise.std()


def test_groups_on_scales_of_their_own_do_not_mislead(simulate):
    inputs, scores = simulate(200)
    groups = np.arange(200) % 2
    inputs.measures["colors"][:] += 5 * groups
    model = RidgeLearner(inputs, groups=groups)(scores + 10 * groups)
    slopes = {term.measure: term.weight / term.scale for term in model.terms}
    assert (slopes["regions"], slopes["colors"]) == pytest.approx((1, 0), abs=0.08)


def test_a_measure_far_outside_its_training_range_counts_as_at_its_edge(simulate):
    inputs, scores = simulate()
    model = RidgeLearner(inputs)(scores)

    def predicted(regions):
        measures = inputs.measures | {"regions": np.full(40, regions)}
        return model.predict(replace(inputs, measures=measures)).tolist()

    assert predicted(1e6) == predicted(inputs.measures["regions"].max())


@pytest.mark.parametrize("scale", [0.02, -3])
def test_a_start_makes_few_images_enough_on_any_scale(start, scale):
    (inputs, scores), (new, truth) = embedded(30, 1), embedded(300, 2)

    def error(start):
        model = RidgeLearner(inputs, deep=True, start=start)(scale * scores + 7)
        return np.sqrt(np.mean((model.predict(new) - (scale * truth + 7)) ** 2)) / abs(scale)

    assert error(start) < 0.15 * truth.std()
    assert error(None) > 0.8 * truth.std()


@pytest.mark.parametrize("deep", [False, True])
def test_many_sets_of_scores_at_once_give_what_each_gives_alone(start, deep):
    (inputs, scores), (new, _) = embedded(30, 1), embedded(20, 2)
    learner = RidgeLearner(inputs, deep, start if deep else None)
    sets = np.array([scores, scores[::-1], inputs.measures[FEATURES[3]]])
    alone = np.array([learner(row).predict(new) for row in sets])
    assert learner.predict_each(sets, new) == pytest.approx(alone, abs=1e-3)


def test_a_start_about_something_else_is_dropped(start):
    (inputs, _), (new, _) = embedded(200, 1), embedded(1000, 2)
    model = RidgeLearner(inputs, deep=True, start=start)(inputs.measures[FEATURES[5]])
    predicted = model.predict(new)
    assert abs(np.corrcoef(predicted, start.predict(new))[0, 1]) < 0.2
    assert np.corrcoef(predicted, new.measures[FEATURES[5]])[0, 1] > 0.6


@pytest.mark.parametrize("count", [12, 14, 16])  # fewer images than measures, and more
def test_the_penalty_has_the_greatest_restricted_likelihood(simulate, count):
    """Computed from whole matrices, with an intercept as the only fixed effect."""
    for seed in range(12):
        inputs, scores = simulate(count, noise=0.2, seed=seed)
        learner = RidgeLearner(inputs)
        x = inputs.matrix(list(inputs.measures))
        z, costs = (x - x.mean(axis=0)) / x.std(axis=0), []
        for penalty in PENALTIES:
            inverse = np.linalg.inv(z @ z.T / 13 + penalty * np.eye(count))
            residuals = scores - (inverse @ scores).sum() / inverse.sum()
            misfit = (count - 1) * np.log(residuals @ inverse @ residuals)
            costs.append(misfit - np.linalg.slogdet(inverse)[1] + np.log(inverse.sum()))
        expected = learner(scores, PENALTIES[np.argmin(costs)]).predict(inputs)
        assert learner(scores).predict(inputs) == pytest.approx(expected)


def test_a_weights_interval_is_as_wide_as_the_weight_varies_between_studies():
    """With about as many overlapping measures as images, as in a real study."""
    rng = np.random.default_rng(0)
    loadings = rng.normal(size=(4, len(FEATURES)))

    def study():
        causes = rng.normal(size=(30, 4))
        values = causes @ loadings + rng.normal(0, 0.3, (30, len(FEATURES)))
        inputs = Inputs([""] * 30, dict(zip(FEATURES, values.T, strict=True)))
        return inputs, causes[:, 0] + rng.normal(0, 0.5, 30)

    models = (RidgeLearner(inputs)(scores) for inputs, scores in (study() for _ in range(200)))
    others = np.array([[term.weight for term in model.terms] for model in models])
    intervals = [[(w.low, w.high) for w in fit(*study(), "ridge").weights] for _ in range(8)]
    low, high = np.moveaxis(intervals, 2, 0)
    assert 0.7 < np.median((high - low) / (2 * 1.96 * others.std(axis=0))) < 1.4
    assert np.mean((low < others.mean(axis=0)) & (others.mean(axis=0) < high)) > 0.9
