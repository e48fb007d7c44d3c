"""Copies of one picture must not flatter a cross-validation or a test."""

import json
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image, ImageOps

from intricacy.models import Inputs, compare, evaluate, fit, perceptual_fingerprint
from intricacy.models.statistics import accuracy
from intricacy.models.validation import Split


@pytest.fixture(scope="module")
def doubled(simulate, draw):
    """20 pictures, then their mirrored crops, which have nearly the same measures."""
    inputs, _ = simulate(20)
    images = [draw(25, seed, 200) for seed in range(20)]
    images += [ImageOps.mirror(image.crop((10, 0, 200, 190))) for image in images]
    measures = {name: np.r_[values, values + 0.001] for name, values in inputs.measures.items()}
    prints = [perceptual_fingerprint(np.array(image)) for image in images]
    return Inputs([f"{row}.png" for row in range(40)], measures, fingerprints=prints)


def test_a_picture_and_its_crop_share_every_fold_and_are_named(doubled):
    split = Split.of(doubled, np.arange(40.0))
    folds = split.folds[:, split.order.argsort()]
    assert (folds[:, :20] == folds[:, 20:]).all()
    assert split.pictures.max() == 19
    assert "0.png, 20.png" in Split.of(doubled.take(np.arange(21)), np.arange(21.0)).notes[0]


def test_copies_do_not_make_noise_predictable(doubled):
    sets = np.tile(np.random.default_rng(0).normal(size=(6, 20)), 2)
    unknown = replace(doubled, fingerprints=None)
    guarded, blind = ([fit(one, row, "ridge") for row in sets] for one in (doubled, unknown))
    assert np.mean([found.cv.pearson.value for found in guarded]) < 0.15
    assert np.mean([found.cv.pearson.value for found in blind]) > 0.3
    assert "From measures alone" in blind[0].notes[0]


def test_copies_do_not_narrow_an_interval():
    scores, noise = np.random.default_rng(0).normal(size=(2, 60))
    once = accuracy((scores + noise)[None], scores, np.zeros((1, 60), np.intp))
    rows = np.tile(np.arange(60), 3)
    thrice = accuracy((scores + noise)[None, rows], scores[rows], np.zeros((1, 180), np.intp), rows)
    assert thrice.pearson.to_dict() == pytest.approx(once.pearson.to_dict(), abs=0.01)


def test_fits_comparisons_and_tests_all_count_copies_once(doubled, fitted):
    scores = doubled.measures["regions"] + np.tile(np.random.default_rng(0).normal(0, 0.2, 20), 2)
    pictures, model = np.tile(np.arange(20), 2), fit(doubled, scores, "ridge")
    expected = accuracy(model.out_of_fold, scores, np.ones((10, 40), np.intp) * pictures, pictures)
    assert model.cv.rmse.to_dict() == pytest.approx(expected.rmse.to_dict())
    assert compare(fit(doubled, scores), doubled, (), permutations=0).contenders[1].cv == model.cv
    other = fitted.model.model_copy(update={"training_measures": {}})
    halved = evaluate(other, doubled.take(np.arange(20)), scores[:20]).pearson
    tested = evaluate(other, doubled, scores)
    assert tested.pearson.low == pytest.approx(halved.low, abs=0.03)
    assert "count as one in the intervals" in tested.notes[-1]


def test_copies_do_not_narrow_the_weights_intervals(simulate):
    inputs, scores = simulate(60, noise=0.3)
    rows = np.tile(np.arange(60), 4)
    once, often = fit(inputs, scores, "ridge"), fit(inputs.take(rows), scores[rows], "ridge")
    assert sum(w.resample_sd for w in often.weights) > sum(w.resample_sd for w in once.weights)


@pytest.fixture(scope="module")
def variants(simulate, doubled):
    """Six pictures, each in eight variants with measures of their own."""
    return replace(simulate(48)[0], fingerprints=doubled.fingerprints[:6] * 8)


def test_the_variants_of_a_few_pictures_are_not_only_compared_with_each_other(variants):
    # The measures explain the differences within a picture, which are a tenth of the variance.
    levels = np.tile(np.random.default_rng(0).normal(0, 0.9, (8, 6)), 8)
    fits = [fit(variants, variants.measures["regions"] + row, "ridge") for row in levels]
    assert np.mean([found.cv.pearson.value for found in fits]) < 0.1**0.5 + 0.1
    assert fits[0].folds == compare(fits[0], variants, (), permutations=0).folds == 2


def test_a_clear_effect_among_variants_is_significant(variants):
    found = compare(fit(variants, variants.measures["regions"], "ridge"), variants, (), 99)
    assert [contender.p for contender in found.contenders] == [0.01, 0.01]


@pytest.mark.parametrize(("pictures", "note"), [(1, "too many to keep"), (5, "are kept")])
def test_a_study_of_variants_of_a_few_pictures_is_fitted_and_told_so(doubled, pictures, note):
    inputs = replace(doubled, fingerprints=doubled.fingerprints[:pictures] * (40 // pictures))
    found = fit(inputs, inputs.measures["regions"], "ridge")
    assert [note in said for said in found.notes] == [True]
    json.dumps(compare(found, inputs, permutations=9).to_dict(), allow_nan=False)


def test_a_featureless_thumbnail_leaves_it_to_the_measures(simulate):
    gray = [perceptual_fingerprint(np.full((40, 40, 3), 128, np.uint8))] * 40
    (old, scores), (new, _) = simulate(), simulate(seed=1)
    model = fit(replace(old, fingerprints=gray), scores, "ridge").model
    assert model.has_seen(replace(old, fingerprints=gray)).all()
    assert not model.has_seen(replace(new, fingerprints=gray)).any()


def test_a_table_from_measure_gives_a_mirrored_training_image_away(run, discs, tmp_path):
    with Image.open(discs / "train/30.png") as image:
        ImageOps.mirror(image).save(tmp_path / "99.png")
    (tmp_path / "scores.csv").write_text((discs / "test.csv").read_text() + "99,30\n")
    run("measure", discs / "train", "-o", "train.csv")
    run("measure", discs / "test", "99.png", "-o", "test.csv")
    run("fit", discs / "train.csv", "--measures", "train.csv", "-o", "model.json")
    found = run(
        "evaluate", "scores.csv", "--measures", "test.csv", "--model", "model.json", "--json"
    )
    assert json.loads(found[1])["seen"] == ["99.png"]
