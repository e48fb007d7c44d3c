"""The built-in models, and the deep models with the real backbone."""

import json
import shlex
import subprocess
import sys
import tomllib
from dataclasses import replace

import numpy as np
import pytest
import skimage.data
from PIL import Image

import intricacy
from intricacy import InputError, models
from intricacy.models import Needs, backbone

needs_deep = pytest.mark.skipif(not models.deep_installed(), reason="needs the extra `deep`")
PRETRAINED = ["general", pytest.param("general-deep", marks=needs_deep)]


@pytest.fixture(scope="module")
def study(discs):
    needs = Needs(embedding=True)
    return models.read_study(discs / "train.csv", discs / "train", None, needs, pytest.fail)


@pytest.mark.parametrize("name", PRETRAINED)
def test_more_to_see_is_more_complex_from_0_to_100(name, draw):
    images = (Image.new("RGB", (300, 200), "white"), draw(3, side=300), skimage.data.astronaut())
    blank, few, portrait = (intricacy.predict(image, name) for image in images)
    assert 0 < blank < few < portrait < 100
    assert models.load_model(name).interval(blank)[0] == 0


@pytest.mark.parametrize("name", PRETRAINED)
@pytest.mark.parametrize("shape", [(1, 1024), (1024, 2), (32, 32)])
def test_any_accepted_shape_has_a_prediction_and_a_map(name, shape):
    pixels = np.random.default_rng(0).integers(256, size=(*shape, 3), dtype=np.uint8)
    assert 0 < intricacy.predict(pixels, name) < 100
    assert models.draw_map(models.load_model(name), pixels).shape == pixels.shape


@pytest.mark.parametrize("name", PRETRAINED)
def test_the_map_is_high_where_the_detail_is(name):
    pixels = np.full((240, 320, 3), 200, np.uint8)
    pixels[:120, 160:] = skimage.data.astronaut()[::3, ::3][:120, :160]
    grid = models.complexity_map(models.load_model(name), pixels)
    rows, columns = np.array(grid.shape) // 2
    others = (grid[:rows, :columns], grid[rows:, :columns], grid[rows:, columns:])
    assert grid[:rows, columns:].mean() > max(part.mean() for part in others) + grid.std()


@needs_deep
def test_a_deep_fit_starts_from_the_general_head_and_knows_its_images(study):
    fitted, general = models.fit(*study, "deep"), models.load_model("general-deep")
    assert fitted.notes == ()
    assert fitted.cv.spearman.value > 0.8
    assert set(fitted.model.fingerprints) == {*general.fingerprints, *study[0].fingerprints}
    compared = models.compare(fitted, study[0], (), permutations=0)
    assert [contender.name for contender in compared.contenders] == ["deep", "pso", "ridge"]


@needs_deep
def test_one_image_that_the_head_has_seen_forfeits_the_start(study):
    inputs, scores = study
    seen = [models.load_model("general-deep").fingerprints[0], *inputs.fingerprints[1:]]
    guarded = models.fit(replace(inputs, fingerprints=seen), scores, "deep")
    unknown = models.fit(replace(inputs, fingerprints=None), scores, "deep")
    assert "without the general-deep start: it has seen 1 of" in guarded.notes[0]
    assert "no fingerprints" in unknown.notes[0]
    assert guarded.cv == unknown.cv != models.fit(inputs, scores, "deep").cv
    rival = models.compare(
        models.fit(inputs, scores, "ridge"), replace(inputs, fingerprints=seen), (), 0
    )
    assert (rival.contenders[-1].cv, rival.notes) == (guarded.cv, guarded.notes)


@needs_deep
def test_the_deep_commands_agree_with_the_library(run, discs, study):
    arguments = ("--images", discs / "train", "--model", "deep", "-o", "deep.json", "--json")
    figures = json.loads(run("fit", discs / "train.csv", *arguments)[1])
    fitted = models.fit(*study, "deep")
    assert figures["cv_pearson"] == pytest.approx(fitted.cv.pearson.value, abs=1e-4)
    row = run("predict", discs / "train/02.png", "--model", "deep.json")[1].splitlines()[1]
    assert float(row.split(",")[1]) == pytest.approx(fitted.predictions[0], abs=1e-2)


@needs_deep
def test_short_floats_hardly_move_a_prediction(monkeypatch):
    image = skimage.data.astronaut()
    quick = intricacy.predict(image, "general-deep")
    monkeypatch.setattr(backbone, "_processor_has", lambda feature: feature == "avx2")
    monkeypatch.setattr(backbone, "_load", backbone._load.__wrapped__)
    assert quick == pytest.approx(intricacy.predict(image, "general-deep"), abs=0.5)


@needs_deep
def test_the_backbone_can_come_from_a_folder_if_it_is_the_right_one(tmp_path, monkeypatch, draw):
    from transformers import Dinov2Config, Dinov2Model

    pixels = np.array(draw(5))
    expected = models.embed(pixels)
    network = Dinov2Model.from_pretrained(backbone.REPOSITORY, revision=backbone.REVISION)
    network.save_pretrained(tmp_path / "right")
    Dinov2Model(Dinov2Config(hidden_size=24, num_hidden_layers=1)).save_pretrained(
        tmp_path / "wrong"
    )

    monkeypatch.setenv("INTRICACY_BACKBONE", str(tmp_path / "right"))
    assert models.embed(pixels) == pytest.approx(expected, abs=1e-3)
    for folder, message in (("wrong", "another model"), ("missing", "no config.json")):
        monkeypatch.setenv("INTRICACY_BACKBONE", str(tmp_path / folder))
        with pytest.raises(InputError, match=message):
            models.embed(pixels)


def test_without_the_extra_general_works_and_deep_says_what_to_install(discs, pytestconfig):
    script = """
import sys
sys.modules["torch"] = sys.modules["transformers"] = None
import intricacy, intricacy.cli
print(intricacy.predict(sys.argv[2]))
intricacy.cli.main()
"""
    arguments = ["predict", discs / "test/02.png", "--model", "general-deep"]
    done = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, text=True
    )
    assert 0 < float(done.stdout) < 100
    project = tomllib.loads((pytestconfig.rootpath / "pyproject.toml").read_text("utf-8"))
    extra = project["project"]["optional-dependencies"]["deep"]
    problem, command = done.stderr.rsplit(": ", 1)
    assert problem == "Error: The deep models need PyTorch"
    assert shlex.split(command) == ["pip", "install", *extra]
