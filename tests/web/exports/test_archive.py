import io
import json
import re
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from django.core.files.storage import default_storage
from django.urls import reverse
from typer.testing import CliRunner

from intricacy import models, tables
from intricacy.cli import build_app
from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.scoring import score
from intricacy_web.exports import metadata
from intricacy_web.exports.downloads import FILES
from intricacy_web.participant_key import participant_key
from intricacy_web.participation.models import Answer, Trial, Visit
from intricacy_web.results import read
from intricacy_web.results.worker import do_all_work
from tests.factories import make_stimulus, make_study, make_visit


def files_of(content):
    with ZipFile(io.BytesIO(content)) as archive:
        return {name.partition("/")[2]: archive.read(name) for name in archive.namelist()}


def run(command):
    result = CliRunner().invoke(build_app(), command.split()[1:], catch_exceptions=False)
    assert result.exit_code == 0, result.output


def rated_study(researcher, **settings):
    """Simulated ratings, with everything that must stay out of the scores."""
    random = np.random.default_rng(0)
    study = make_study(researcher, images=14, practice=1, is_simulated=True, seed=7, **settings)
    for seed, name in enumerate(["-città.jpg", "sub/复杂.PNG", "000.jpg"], 14):
        make_stimulus(study, name, seed)
    for fields in [{}] * 8 + [{"is_excluded": True}, {"status": Visit.Status.UNDER_WAY}]:
        visit = make_visit(study, np.arange(17) * 3 + random.uniform(0, 50, 17), **fields)
        visit.trials.filter(position=random.integers(2, 18)).update(rating=None)
        again = visit.trials.get(position=1).stimulus
        Trial.objects.create(visit=visit, position=18, kind="repeat", stimulus=again, rating=99)
    make_stimulus(study, "unrated.png", 30)
    study.stimuli.filter(name__in=["001.png", "005.png"]).update(group="harbour")
    make_visit(study, [50] * 17)
    make_visit(study, range(17), kind=Visit.Kind.PREVIEW)
    do_all_work()
    return study


@pytest.fixture
def reproduce(fetch, tmp_path, monkeypatch):
    """Unpack a study's archive, and run the commands of its README."""

    def unpack_and_run(study):
        ZipFile(io.BytesIO(fetch("archive.zip", of=study))).extractall(tmp_path)
        monkeypatch.chdir(folder := tmp_path / "scenes-simulated")
        readme = (folder / "README.md").read_text("utf-8")
        commands = re.findall(r"^ +(intricacy .*)", readme, re.M)
        assert len(commands) == 2
        for command in commands:
            run(command)
        return folder

    return unpack_and_run


@pytest.mark.parametrize(
    "settings", [{"outlier_sd": 1.5}, {"estimator": "p913", "model_kind": "ridge"}]
)
def test_the_command_line_reproduces_the_dashboard_exactly(researcher, reproduce, frame, settings):
    study = rated_study(researcher, **settings)
    folder = reproduce(study)

    columns = ["n", "outliers", "score", "mean_rating", "ci_low", "ci_high", "mean", "sd", "count"]
    found = pd.read_csv("scores.csv", usecols=["image", *columns])
    stored = study.scores.values_list("stimulus__name", *columns)
    assert {(name.lstrip("'"), *row) for name, *row in found.itertuples(index=False)} == set(stored)

    fit = read.current_fit(study)
    weights = {weight["measure"]: weight["value"] for weight in fit.weights}
    measures = metadata.data_path("images")
    run(f"intricacy fit {measures} --measures {measures} --model {fit.kind} --seed 7 -o quick.json")
    for path in ["model.json", "quick.json", "results/model.json"]:
        terms = json.loads((folder / path).read_bytes())["terms"]
        assert {term["measure"]: term["weight"] for term in terms} == weights

    again = json.loads((folder / "model.json").read_bytes())
    assert again["margin"] == read.whole_fit(study).model.margin  # which follows from the folds

    [row] = frame("fits.csv", of=study).dropna(axis=1).to_dict("records")
    assert {k[7:]: value for k, value in row.items() if k.startswith("weight_")} == weights
    assert (row["is_current"], row["n_participants"], row["cv_pearson"]) == (
        True,
        8,
        fit.cv_pearson,
    )
    assert row["estimator"] == study.estimator


@pytest.mark.skipif(not models.deep_installed(), reason="needs the extra `deep`")
def test_the_command_line_reproduces_a_deep_model(researcher, reproduce):
    folder = reproduce(rated_study(researcher, model_kind="deep"))
    again, stored = (json.loads((folder / f"{p}model.json").read_bytes()) for p in ("", "results/"))
    assert stored["kind"] == "deep"
    assert again == stored


def test_each_reader_takes_its_own_exports_and_refuses_the_others(researcher, fetch):
    study = rated_study(researcher, model_kind="ridge")
    Answer.objects.create(visit=study.visits.earliest("pk"), position=1, text="-size")
    scores = dict(study.scores.values_list("stimulus__name", "score"))
    colors = {row["name"]: row["measures"]["colors"] for row in read.image_rows(study)}

    def scored(file):
        found = score(tables.read_ratings(file, print), estimator=study.estimator)
        return dict(zip(found.images, found.score, strict=True))

    def measured(file):
        found = tables.read_measures(file, list(MEASURES))
        return dict(zip(found.images, found.values[:, found.names.index("colors")], strict=True))

    readers = [
        ("ratings", scored, pytest.approx(scores)),
        ("images", lambda file: tables.read_scores(file, print), pytest.approx(scores)),
        ("images", measured, pytest.approx(colors)),
        ("answers", lambda file: list(tables.read_answers(file).values()), ["-size"]),
    ]
    for file in set(FILES) - {"archive.zip"}:
        content = fetch(file, of=study)
        for own, reader, expected in readers:
            if file.startswith((own, "workbook")):
                assert reader(io.BytesIO(content)) == expected, file
            else:
                with pytest.raises(InputError):
                    reader(io.BytesIO(content))


def test_the_layout_follows_psych_ds(study, fetch):
    """The rules are those of the standard's schema: github.com/psych-ds/psych-DS."""
    files = files_of(fetch("archive.zip"))
    description = json.loads(files["dataset_description.json"])
    assert (description["@context"], description["@type"]) == ("https://schema.org/", "Dataset")
    assert description["name"] == "Città 复杂"
    assert description["description"]

    data = {path: content for path, content in files.items() if path.startswith("data/")}
    assert len(data) == 5
    columns = set()
    for path, content in data.items():
        assert re.fullmatch(r"data/([a-z]+-[a-zA-Z0-9]+_)+data\.csv", path)
        header = content.decode().splitlines()[0].split(",")
        assert len(set(header)) == len(header)
        columns.update(header)
    assert columns == {variable["name"] for variable in description["variableMeasured"]}


def test_settings_are_kept_but_nothing_that_admits_pays_or_identifies(researcher, fetch):
    study = make_study(researcher, completion_code="C0DE", exit_completed="https://x.test/?T0KEN")
    visit = make_visit(study, outside_id="PR0LIFIC")
    do_all_work()
    files = files_of(fetch("archive.zip", of=study))
    kept = json.loads(files["materials/study.json"])
    assert (kept["version"], kept["settings"]["outlier_sd"]) == (1, 2)
    assert "complex" in kept["wording"]["question"]
    everything = b"".join(files.values()).decode()
    assert not [
        s for s in ("C0DE", "T0KEN", "PR0LIFIC", study.code, visit.token) if s in everything
    ]


def test_every_image_gets_a_safe_path_of_its_own(researcher, fetch):
    study = make_study(researcher)
    names = ["a.png", "A.png", "a", "../../up.png", "/root.png", 'C:\\b?".jpg', "é" * 250]
    stimuli = [make_stimulus(study, name, seed) for seed, name in enumerate(names)]
    files = files_of(fetch("archive.zip", of=study))
    paths = json.loads(files["materials/study.json"])["image_files"]
    assert len({path.lower() for path in paths.values()}) == len(names)
    for stimulus in stimuli:
        path = paths[stimulus.name]
        assert re.fullmatch(r"materials/stimuli(/[\w-][\w.-]*)+\.png", path)
        assert len(path.encode()) < 255
        with stimulus.image.open() as image:
            assert files[path] == image.read()


def test_no_archive_is_made_of_results_that_are_behind(signed_in, study):
    make_visit(study, [1, 2, 3])
    assert signed_in.get(reverse("api:export", args=[study.pk, "archive.zip"])).status_code == 409
    assert "behind the ratings" in signed_in.get(reverse("exports:index", args=[study.pk])).text


def test_a_lost_image_is_named_and_the_archive_stays_whole(fetch, study):
    participant_key()  # the file by which a working storage is known
    lost = study.stimuli.latest("pk")
    for file in (lost.image, lost.original):
        default_storage.delete(file.name)
    files = files_of(fetch("archive.zip"))
    paths = json.loads(files["materials/study.json"])["image_files"]
    assert files["MISSING-IMAGES.txt"].decode().splitlines()[1:] == [paths[lost.name]]
    assert [name for name, path in paths.items() if path not in files] == [lost.name]
