"""Images that are declared to belong together count as one, whatever they look like."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from intricacy import InputError
from intricacy.models import Fit, Inputs, compare, evaluate, fit, perceptual_fingerprint
from intricacy.models.pictures import Pictures


@pytest.fixture(scope="module")
def triples(simulate):
    """16 photographs in three versions each, which no thumbnail gives away."""
    rng = np.random.default_rng(0)
    photographs = simulate(16)[0].measures
    measures = {k: np.tile(v, 3) + rng.normal(0, 0.01, 48) for k, v in photographs.items()}
    groups = [f"photo {row % 16}" for row in range(48)]
    return Inputs([f"{row}.png" for row in range(48)], measures, groups=groups)


def test_a_group_shares_every_fold(triples):
    found = fit(triples, triples.measures["regions"], "ridge")
    assert (found.held_out_in == np.tile(found.held_out_in[:, :16], 3)).all()
    assert len(set(found.pictures)) == 16
    assert "48 images are in 16 declared groups" in found.notes[0]


def test_groups_do_not_make_noise_predictable(triples):
    sets = np.tile(np.random.default_rng(0).normal(size=(6, 16)), 3)
    declared, hidden = (
        np.mean([fit(inputs, row, "ridge").cv.pearson.value for row in sets])
        for inputs in (triples, replace(triples, groups=None))
    )
    assert declared < 0.2 < 0.7 < hidden


def test_the_names_and_order_of_groups_do_not_matter(triples):
    scores, order = triples.measures["regions"], np.random.default_rng(0).permutation(48)
    renamed = replace(triples, groups=[f" {'aA'[row % 2]}{99 - row % 16}" for row in range(48)])
    first, second = fit(triples, scores, "ridge"), fit(renamed.take(order), scores[order], "ridge")
    assert (first.cv, first.weights) == (second.cv, second.weights)


def test_groups_are_joined_by_copies_and_blank_ones_stand_alone(simulate, draw):
    prints = [perceptual_fingerprint(np.array(draw(25, seed))) for seed in [0, 1, *range(1, 19)]]
    groups = ["a", "a", "b", "b", *[""] * 16]
    found = Pictures.of(replace(simulate(20)[0], fingerprints=prints, groups=groups))
    assert len(set(found.numbers[:4])) == 1
    assert len(set(found.numbers)) == 17
    assert "(0.png, 1.png, 2.png" in found.notes[1]


def test_a_large_group_is_never_split(simulate):
    inputs, scores = simulate()
    found = fit(replace(inputs, groups=["large"] * 25 + [""] * 15), scores, "ridge")
    assert (found.held_out_in[:, :25] == found.held_out_in[:, :1]).all()


@pytest.mark.parametrize("kind", ["pso", "ridge"])
def test_the_fewest_and_most_unequal_groups_are_survived(simulate, kind):
    inputs, scores = simulate(15)
    inputs = replace(inputs, groups=["large"] * 11 + [""] * 4)
    for seed in (0, 3):  # With 3, some resamples hold one image alone.
        found = compare(fit(inputs, scores, kind, seed), inputs, ["regions"], 19)
        json.dumps(found.to_dict(), allow_nan=False)


def test_too_few_groups_are_refused(simulate, fitted):
    inputs, scores = simulate(seed=1)
    inputs = replace(inputs, groups=["indoors", "outdoors"] * 20)
    for job in (lambda: fit(inputs, scores), lambda: evaluate(fitted.model, inputs, scores)):
        with pytest.raises(InputError, match=r"40 images count as 2.*categories"):
            job()


def test_a_test_counts_a_group_once(triples, fitted):
    model = fitted.model.model_copy(update={"training_measures": {}})
    scores = triples.measures["regions"] + np.tile(np.random.default_rng(0).normal(0, 0.2, 16), 3)
    once = evaluate(model, triples.take(np.arange(16)), scores[:16]).pearson
    assert evaluate(model, triples, scores).pearson.to_dict() == pytest.approx(
        once.to_dict(), abs=0.02
    )


def test_a_test_leaves_out_the_whole_group_of_a_training_image(simulate, fitted):
    (old, _), (new, scores) = simulate(), simulate(seed=1)
    mixed = replace(Inputs.join([old.take(np.arange(1)), new]), groups=["a", "a", *[""] * 39])
    assert len(evaluate(fitted.model, mixed, np.r_[0, scores]).seen) == 2


@pytest.mark.parametrize("declared_in", ["scores.csv", "measures.csv"])
def test_fit_takes_the_groups_from_either_table(run, triples, declared_in):
    tables = {
        "scores.csv": {"score": triples.measures["regions"]},
        "measures.csv": triples.measures,
    }
    for name, columns in tables.items():
        groups = {"group": triples.groups} if name == declared_in else {}
        pd.DataFrame({"image": triples.names, **columns, **groups}).to_csv(Path(name), index=False)
    _, out, _ = run("fit", "scores.csv", "--measures", "measures.csv", "--model", "ridge", "--json")
    expected = fit(triples, triples.measures["regions"], "ridge").cv.pearson.value
    assert json.loads(out)["cv_pearson"] == pytest.approx(expected)


def test_a_reader_can_recompute_the_figures_from_the_predictions_and_folds(triples):
    scores = triples.measures["regions"] + np.random.default_rng(0).normal(0, 0.3, 48)
    found = Fit.from_dict(json.loads(fit(triples, scores, "ridge").model_dump_json()))

    def recomputed(transform):
        means = []
        for predicted, fold in zip(found.out_of_fold, found.held_out_in, strict=True):
            folds = transform(pd.DataFrame({"x": predicted, "y": scores})).groupby(fold)
            r = folds.apply(lambda rows: rows.x.corr(rows.y))
            means.append(np.average(r, weights=folds.y.std() * (folds.size() - 1) ** 0.5))
        return np.mean(means)

    assert found.cv.pearson.value == pytest.approx(recomputed(lambda table: table))
    assert found.cv.spearman.value == pytest.approx(recomputed(pd.DataFrame.rank))
