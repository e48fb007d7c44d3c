import numpy as np
import pytest
from scipy import stats

from intricacy.models.statistics import Jackknife, accuracy, correlation, margin

ONE_FOLD = np.zeros((1, 60), np.intp)


def test_agrees_with_scipy_on_one_fold_with_ties():
    rng = np.random.default_rng(0)
    scores = rng.integers(8, size=60).astype(float)
    predicted = (scores + rng.normal(0, 2, 60)).round()
    found = accuracy(predicted[None], scores, ONE_FOLD)
    assert found.pearson.value == pytest.approx(stats.pearsonr(predicted, scores).statistic)
    assert found.spearman.value == pytest.approx(stats.spearmanr(predicted, scores).statistic)
    assert found.rmse.value == pytest.approx(np.sqrt(np.mean((predicted - scores) ** 2)))


def test_the_jackknife_is_that_of_leaving_each_image_out():
    predicted, scores = np.random.default_rng(0).normal(size=(2, 20))
    folds = np.arange(20)[None] % 4
    direct = [
        correlation(np.delete(predicted, i)[None], np.delete(scores, i), np.delete(folds, i, 1))
        for i in range(20)
    ]
    without = correlation(predicted[None], scores, folds).without
    assert without == pytest.approx([each.value for each in direct])


def test_the_jackknife_leaves_out_all_of_a_pictures_images_at_once():
    predicted, scores = np.random.default_rng(0).normal(size=(2, 30))
    pictures = np.r_[:12, :12, :3, :3]
    folds = pictures[None] % 3
    kept = [pictures != picture for picture in range(12)]
    direct = [correlation(predicted[None, rows], scores[rows], folds[:, rows]) for rows in kept]
    without = correlation(predicted[None], scores, folds, pictures).without
    assert without == pytest.approx([each.value for each in direct])


def test_predicting_the_training_mean_gives_zero_where_pooling_is_negative():
    scores, folds = np.random.default_rng(0).normal(size=30), np.arange(30) % 5
    predicted = np.array([scores[folds != fold].mean() for fold in folds])
    assert np.corrcoef(predicted, scores)[0, 1] < -0.2
    assert accuracy(predicted[None], scores, folds[None]).pearson.value == 0


def test_repeating_the_folds_does_not_narrow_the_interval():
    predicted, scores = np.random.default_rng(0).normal(size=(2, 60))
    once = accuracy(predicted[None], scores, ONE_FOLD).pearson
    often = accuracy(np.tile(predicted, (10, 1)), scores, np.tile(ONE_FOLD, (10, 1))).pearson
    assert often.to_dict() == pytest.approx(once.to_dict())


def test_intervals_hold_the_true_values_95_times_in_100():
    rng, rho = np.random.default_rng(0), 0.7
    truths = (rho, 6 / np.pi * np.arcsin(rho / 2), np.sqrt(2 - 2 * rho))  # of a bivariate normal
    held = []
    for _ in range(400):
        predicted, scores = rng.multivariate_normal([0, 0], [[1, rho], [rho, 1]], 60).T
        found = accuracy(predicted[None], scores, ONE_FOLD)
        estimates = (found.pearson, found.spearman, found.rmse)
        held.append([e.low < truth < e.high for e, truth in zip(estimates, truths, strict=True)])
    assert np.mean(held, axis=0) == pytest.approx([0.95] * 3, abs=0.03)


def test_cross_validated_intervals_hold_zero_for_a_fit_to_noise():
    """The folds share training images, so a plain jackknife is too narrow."""
    rng, folds = np.random.default_rng(0), np.arange(60) % 5
    held = []
    for x, scores in rng.normal(size=(500, 2, 60)):
        slopes = np.array([x[folds != fold] @ scores[folds != fold] for fold in range(5)])
        found = accuracy((x * slopes[folds])[None], scores, folds[None]).pearson
        held.append(found.low < 0 < found.high)
    assert np.mean(held) > 0.94


def test_the_rmse_of_an_unsteady_model_is_held_by_its_interval():
    """Each model is off by a slope of its own. The repeats' mean error is steady, one's is not."""
    rng, folds, held = np.random.default_rng(0), np.tile(np.arange(200) % 5, (10, 1)), []
    for _ in range(200):
        x, scores = rng.normal(size=(2, 200))
        slopes = rng.normal(0, 0.7, (10, 5))
        found = accuracy(np.take_along_axis(slopes, folds, 1) * x, scores, folds).rmse
        held.append(found.low < np.hypot(1, rng.normal(0, 0.7)) < found.high)
    assert np.mean(held) > 0.93


def test_a_difference_is_paired_by_image():
    scores, shared, own = np.random.default_rng(0).normal(size=(3, 60))
    first, second = (scores + shared + 0.01 * sign * own for sign in (1, -1))
    gap = correlation(first[None], scores, ONE_FOLD) - correlation(second[None], scores, ONE_FOLD)
    assert gap.estimate().high - gap.estimate().low < 0.01


def test_a_margin_from_few_errors_still_holds_95_new_ones_in_100():
    """A new error is as likely to fall in any of the 41 gaps that 40 errors leave."""
    assert margin(np.arange(1.0, 41)) / 41 >= 0.95


def test_the_jackknife_of_a_mean_is_students_interval():
    values = np.random.default_rng(0).normal(size=8)
    found = Jackknife(values.mean(), (values.sum() - values) / 7, cross_validated=False).estimate()
    assert (found.low, found.high) == pytest.approx(
        tuple(stats.ttest_1samp(values, 0).confidence_interval())
    )


def test_the_interval_of_the_rmse_is_students_for_the_pseudovalues_of_its_logarithm():
    predicted, scores = np.random.default_rng(0).normal(size=(2, 8))
    errors = (predicted - scores) ** 2
    whole = np.log(errors.mean()) / 2
    pseudovalues = [8 * whole - 7 * np.log(np.delete(errors, i).mean()) / 2 for i in range(8)]
    expected = np.exp(stats.t.interval(0.95, 7, whole, stats.sem(pseudovalues)))
    found = accuracy(predicted[None], scores, ONE_FOLD[:, :8]).rmse
    assert (found.low, found.high) == pytest.approx(tuple(expected))
