from dataclasses import replace

import numpy as np
import pytest

from intricacy.models import perceptual_fingerprint
from training.datasets import Scored, apart_from
from training.general import train_general


@pytest.fixture
def categories(simulate, draw):
    found = []
    for seed in range(3):
        inputs, scores = simulate(seed=seed)
        prints = [perceptual_fingerprint(np.array(draw(5 + row, seed))) for row in range(40)]
        found.append(Scored(replace(inputs, fingerprints=prints), 40 + 30 * scores))
    return found


def test_an_image_in_two_categories_is_kept_from_the_head_that_is_tested_on_it(categories):
    categories[1].inputs.fingerprints[7] = categories[0].inputs.fingerprints[0]
    second, third = apart_from(categories[0], categories)
    assert (len(second.scores), len(third.scores)) == (39, 40)
    assert "7.png" not in second.inputs.names


def test_the_interval_holds_the_category_that_is_hardest_to_predict(categories):
    """One category of three lies 20 higher. A quantile of all the errors would hold 85% of it."""
    shifted = Scored(categories[2].inputs, categories[2].scores + 20)
    margin = train_general([*categories[:2], shifted], deep=False).margin
    predicted = train_general(categories[:2], deep=False).predict(shifted.inputs)
    assert np.mean(np.abs(predicted - shifted.scores) <= margin) >= 0.95


def test_training_gives_a_model_that_transfers_and_knows_its_images(categories, simulate):
    model = train_general(categories, deep=False)
    inputs, scores = simulate(500, seed=5)
    errors = np.abs(model.predict(inputs) - (40 + 30 * scores))
    assert model.margin == pytest.approx(1.96 * 30 * 0.1, rel=0.35)
    assert np.mean(errors < model.margin) > 0.9
    assert model.has_seen(categories[2].inputs).all()
