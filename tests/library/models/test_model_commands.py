import csv
import json
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image

import intricacy
from intricacy.cli.options import Kind
from intricacy.models import KINDS, Needs, fit, read_study, save_model


@pytest.fixture(scope="module")
def model(discs, tmp_path_factory):
    study = read_study(discs / "train.csv", discs / "train", None, Needs(max_side=64), pytest.fail)
    path = tmp_path_factory.mktemp("model") / "model.json"
    save_model(fit(*study, "ridge").model, path)
    return path


def table(text):
    return list(csv.DictReader(text.splitlines()))


def test_every_kind_is_offered():
    assert tuple(Kind) == KINDS


def test_fit_from_some_measures_prints_the_figures(run, shared_data):
    rs1 = (shared_data / "rs1/scores.csv", "--measures", shared_data / "rs1/measures.csv")
    status, out, _ = run("fit", *rs1, "-o", "model.json", "--json")
    figures = json.loads(out)
    assert (status, figures["model"], figures["images"], len(figures["weights"])) == (
        0,
        "pso",
        49,
        10,
    )
    assert figures["train_pearson"] >= 0.82 > figures["cv_pearson_interval"][0]
    assert max(figures["cv_pearson"], figures["cv_spearman"]) < figures["train_pearson"]
    assert json.loads(Path("model.json").read_text())["version"] == 1
    assert f"Cross-validated Spearman  {figures['cv_spearman']:.3f}" in run("fit", *rs1)[1]


@pytest.mark.parametrize("kind", ["pso", "ridge"])
def test_images_and_their_measures_give_the_same_weights(run, discs, kind):
    run("measure", discs / "train", "-o", "measures.csv")
    command = ("fit", discs / "train.csv", "--model", kind, "--json")
    from_images = run(*command, "--images", discs / "train")
    assert from_images[:2] == run(*command, "--measures", "measures.csv")[:2]
    assert json.loads(from_images[1])["cv_spearman"] > 0.7


@pytest.mark.parametrize("kind", ["pso", "ridge"])
def test_a_measure_that_never_varies_is_not_called_unstable(run, kind):
    rising = np.arange(20)
    table = pd.DataFrame({"image": [f"i{n}" for n in rising], "score": rising})
    table.to_csv("scores.csv", index=False)
    measures = table[["image"]].assign(contrast=rising + rising % 3, energy=rising % 4, colors=2)
    measures.to_csv("measures.csv", index=False)
    out = run("fit", "scores.csv", "--measures", "measures.csv", "--model", kind)[1]
    [line] = [line for line in out.splitlines() if line.startswith("colors")]
    assert line.endswith("not used")


def test_images_and_their_measures_give_the_same_test(run, discs):
    run("measure", discs / "test", "-o", "measures.xlsx")
    command = ("evaluate", discs / "test.csv", "--model", "general")
    status, out, _ = run(*command, "--measures", "measures.xlsx")
    assert (status, out) == run(*command, "--images", discs / "test")[:2]
    assert "on 16 images" in out


def test_a_model_keeps_the_size_limit_of_its_table_and_names_what_it_lacks(run, discs):
    scores = discs / "train.csv"
    for side in (48, 64):
        run("measure", discs / "train", "--only", "colors", "--max-side", side, "-o", f"{side}.csv")
    _, _, err = run("fit", scores, "--measures", "48.csv", "-o", "model.json")
    assert json.loads(Path("model.json").read_text())["max_side"] == 48
    assert "table lacks: contrast, correlation" in err
    for command in (("evaluate", "--model", "model.json"), ("fit", "--max-side", 48)):
        assert "again with --max-side 48" in run(*command, scores, "--measures", "64.csv")[0]


@pytest.mark.parametrize(
    "command", [("fit", "--model", "ridge"), ("evaluate", "--model", "general")]
)
def test_the_columns_and_the_sheet_can_be_named(run, discs, command):
    usual = pd.read_csv(discs / "train.csv", dtype={"image": str})
    with pd.ExcelWriter("mos.xlsx") as book:
        usual.assign(score=-usual.score).to_excel(book, sheet_name="Beauty", index=False)
        usual.set_axis(["Clip", "MOS"], axis=1).to_excel(book, sheet_name="Busy", index=False)
    common = (*command, "--images", discs / "train")
    named = ("--sheet", "Busy", "--image-column", "Clip", "--score-column", "MOS")
    status, out, err = run(*common, "mos.xlsx", *named)
    assert (status, out) == (0, run(*common, discs / "train.csv")[1])
    assert [word for word in ("Busy", "Clip", "MOS", "Measured 16") if word not in err] == []
    for option in (named[:2], named[2:4], named[4:]):  # None of them applies to this file.
        assert run(*common, discs / "train.csv", *option)[0] not in (0, None)


def test_mixed_sizes_are_stated_beside_the_figures(run, discs, draw):
    shutil.copytree(discs / "train", "images")
    draw(8, side=200).save("images/08.png")
    run("measure", "images", "-o", "measures.csv")
    scores, said = discs / "train.csv", "from 96 pixels (02.png) to 200 (08.png)"
    for source in (("--images", "images"), ("--measures", "measures.csv")):
        assert said in run("fit", scores, *source, "--model", "ridge")[1]
        assert said in run("evaluate", scores, *source, "--model", "general")[1]
    assert said in run("predict", "images")[2]
    run("report", scores, "--measures", "measures.csv", "--model", "ridge")
    assert "to 200 (8)" in Path("report.html").read_text().split("Accuracy of the model")[-1]
    limited = run("fit", scores, "--images", "images", "--model", "ridge", "--max-side", 96)
    assert "sizes differ" not in limited[1] + limited[2]


def test_what_cannot_be_paired_or_read_is_reported(run, discs):
    shutil.copytree(discs / "train", "images")
    Path("images/02.png").write_bytes(b"broken")
    Path("scores.csv").write_text((discs / "train.csv").read_text() + "lost,3\n")
    status, out, err = run("fit", "scores.csv", "--images", "images", "--model", "ridge", "--json")
    assert (status, json.loads(out)["images"]) == (0, 15)
    assert "no image (1): lost" in err
    assert "02.png: not a readable" in err


def test_a_file_that_is_passed_over_is_named(run, discs):
    shutil.copytree(discs / "train", "images")
    Path("images/extra.dat").write_bytes(b"what is this")
    assert "extra.dat" in run("predict", "images")[2]
    assert (
        "extra.dat" in run("fit", discs / "train.csv", "--images", "images", "--model", "ridge")[2]
    )


def test_an_option_that_settles_a_picture_reaches_it(run, discs, draw):
    gray = np.array(draw(8).convert("L"))
    shutil.copytree(discs / "train", "images")
    Image.fromarray(gray).save("images/08.png")
    scored = (discs / "train.csv", "--images", "images", "--model")
    commands = [("predict", "images"), ("evaluate", *scored, "general"), ("fit", *scored, "ridge")]
    expected = [run(*command)[:2] for command in commands]
    Image.fromarray(gray.astype(np.uint16) * 16).save("images/08.png")
    assert [run(*command, "--white-level", 255 * 16)[:2] for command in commands] == expected


def test_predict_measures_at_the_models_size_limit(run, discs, model):
    status, out, _ = run("predict", discs / "test", "--model", model)
    rows = table(out)
    assert (status, list(rows[0])) == (0, ["image", "complexity", "low", "high"])
    predicted = [float(row["complexity"]) for row in rows]
    assert predicted == pytest.approx([int(row["image"][:2]) for row in rows], abs=8)
    assert all(float(row["low"]) < float(row["complexity"]) < float(row["high"]) for row in rows)
    small = Image.open(discs / "test/02.png").resize((64, 64), Image.Resampling.LANCZOS)
    assert intricacy.predict(small, model) == predicted[0]


def test_predict_keeps_the_good_files_and_fails(run, discs):
    Path("bad.jpg").write_bytes(b"broken")
    status, _, err = run("predict", "bad.jpg", discs / "test/02.png", "-o", "out.csv")
    (row,) = table(Path("out.csv").read_text())
    assert (status, row["image"]) == (1, "02.png")
    assert float(row["complexity"]) == intricacy.predict(discs / "test/02.png", "general")
    assert "bad.jpg" in err


def test_the_papers_models_are_labelled_as_relative(run, discs):
    _, out, err = run("predict", discs / "test", "--model", "paper-scenes")
    assert {row["scale"] for row in table(out)} == {"relative to these 16 images"}
    assert "cannot be compared" in err


def test_evaluate_leaves_out_a_resized_training_image(run, discs, model):
    shutil.copytree(discs / "test", "images")
    Image.open(discs / "train/20.png").resize((150, 150)).save("images/20.png")
    _, out, err = run(
        "evaluate", discs / "test.csv", "--images", "images", "--model", model, "--json"
    )
    figures = json.loads(out)
    assert (figures["images"], figures["seen"]) == (15, ["20.png"])
    assert figures["pearson_refit"] >= figures["pearson"] > 0.9
    assert figures["spearman"] > 0.9
    assert "seen in training (1): 20.png" in err


def test_maps_stay_in_their_folder_and_never_collide(run, draw, tmp_path, monkeypatch):
    for folder in ("a", "b", "work"):
        Path(folder).mkdir()
        draw(9).save(f"{folder}/x.png")
    monkeypatch.chdir("work")
    assert run("predict", "../a", "../b", "--maps", "maps")[0] == 0
    maps = sorted(path.relative_to(tmp_path) for path in tmp_path.rglob("x.png.complexity.png"))
    assert [path.parts[:2] for path in maps] == [("work", "maps")] * 2
    assert np.array(Image.open(tmp_path / maps[0])).shape == (96, 96, 3)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("fit train.csv", "either --images DIR or --measures FILE"),
        ("fit train.csv --images train --measures test.csv", "either"),
        ("fit train.csv --images train -o train.csv", "should end in .json"),
        ("fit train.csv --images train -o missing/model.json", "no folder missing"),
        ("fit train.csv --measures test.csv --model deep", "needs the images"),
        ("fit train.csv --measures test.csv --frame 2", "no effect on a table of measures"),
        ("predict test --model generel", "built-in models are general, general-deep"),
        ("predict test/02.png --model paper-scenes", "at least 10 images"),
    ],
)
def test_mistakes_are_explained(run, discs, monkeypatch, arguments, message):
    monkeypatch.chdir(discs)
    assert message in run(*arguments.split())[0]
