import base64
import csv
import io
import json
import re
from xml.etree.ElementTree import fromstring

import numpy as np
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from django.utils.text import slugify
from scipy.stats import pearsonr, spearmanr

from intricacy.models import load_model, predict
from intricacy.models.backbone import EMBEDDING_SIZE
from intricacy_web.reports import new_images
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.editing import duplicate_study
from tests.factories import make_stimulus, make_study, make_visit
from tests.pictures import picture
from tests.report_text import rows_of
from tests.web.results.studies import rated_study, ratings_by


@pytest.fixture
def study(researcher):
    study = rated_study(researcher, model_kind="ridge")
    do_all_work()
    return study


def url(name, study):
    return reverse(f"reports:{name}", args=[study.pk])


def downloaded_model(client, study):
    return load_model(io.BytesIO(client.get(url("model-file", study)).content))


def upload(client, study, files):
    files = [SimpleUploadedFile(name, content) for name, content in files.items()]
    lines = client.post(url("add-images", study), {"files": files}).getvalue().splitlines()
    return dict(refusal for line in lines for refusal in json.loads(line)["refused"])


def predictions(client, study):
    table = client.get(url("predictions", study)).content.decode("utf-8-sig")
    return {row["image"]: row for row in csv.DictReader(io.StringIO(table))}


def transfer_table(page):
    [encoded] = re.findall(r'"data:text/csv;base64,(.*?)"', page)
    rows = csv.DictReader(io.StringIO(base64.b64decode(encoded).decode("utf-8-sig")))
    return {(row.get("predictor"), row["statistic"]): row for row in rows}


def test_without_a_model_the_page_says_what_is_needed(signed_in, answered):
    do_all_work()
    assert "needs 15 scored" in signed_in.get(url("model", answered)).text
    assert signed_in.get(url("model-file", answered)).status_code == 404
    upload(signed_in, answered, {"a.png": picture(1)})
    assert not answered.new_images.exists()


def test_on_another_study_it_is_tested_on_unseen_images_only(signed_in, researcher, study):
    other, seeds = (
        make_study(researcher, name="Other <rooms>", is_simulated=True),
        [3, *range(100, 108)],
    )
    for seed in seeds:
        make_stimulus(other, f"{seed}.png", seed)
    ratings = [50, 10, 30, 20, 40, 70, 60, 90, 80]
    make_visit(other, ratings)
    do_all_work()
    reply = signed_in.get(url("model", study), {"test": other.pk})

    model = downloaded_model(signed_in, study)
    expected = pearsonr(
        [predict(io.BytesIO(picture(seed)), model) for seed in seeds[1:]], ratings[1:]
    )
    unchanged = transfer_table(reply.text)["The model, unchanged", "pearson"]
    assert float(unchanged["value"]) == pytest.approx(expected.statistic)
    assert (unchanged["images"], unchanged["simulated"]) == ("8", "TRUE")
    assert f">{expected.statistic:.2f}<" in reply.text
    assert "seen in training (1): 3.png" in reply.text
    assert "The other study is simulated" in reply.text
    assert "Subband Entropy" in reply.text
    assert "own model" not in reply.text  # nine images are too few for one

    assert (unchanged["study"], unchanged["other_study"]) == (study.name, "Other <rooms>")
    assert f'download="{slugify(study.name)}-tested-on-other-rooms-simulated.pdf"' in reply.text
    [svg] = set(re.findall(r'"data:image/svg\+xml;base64,(.*?)"', reply.text))
    assert {study.name, "Other <rooms>"} <= set(fromstring(base64.b64decode(svg)).itertext())

    other.mark_data_changed()
    assert "download=" not in signed_in.get(url("model", study), {"test": other.pk}).text


def test_the_other_studys_own_model_stands_beside_the_test(signed_in, researcher, study):
    other = make_study(researcher, model_kind="ridge")
    for seed in range(100, 116):
        make_stimulus(other, f"{seed}.png", seed)
    for person in range(2):
        make_visit(other, ratings_by(person))
    do_all_work()
    page = signed_in.get(url("model", study), {"test": other.pk}).text
    row = page.split("own model")[1].split("</tr>")[0]
    assert f">{other.fits.get().cv_pearson:.2f}<" in row
    own = transfer_table(page)["The other study's own model, cross-validated", "pearson"]
    assert float(own["value"]) == other.fits.get().cv_pearson
    weights = page.split("two models")[1].split("Contrast")[1].split("</tr>")[0]
    ours, theirs = (each.fits.get().weights[0] for each in (study, other))
    assert ours["measure"] == "contrast"
    shown = [float(value) for value in re.findall(r">([-.\d]+)<small", weights)]
    assert shown == pytest.approx([ours["value"], theirs["value"]], abs=0.005)


def test_mixed_sizes_are_stated_beside_the_figures(signed_in, researcher):
    study = rated_study(researcher, model_kind="ridge")
    study.stimuli.filter(pk=study.stimuli.first().pk).update(name="3.png", width=900)
    do_all_work()
    for address in (url("model", study), reverse("results:dashboard", args=[study.pk])):
        assert "to 900 (3.png). Most measures depend on size" in signed_in.get(address).text


def scores_of(study):
    return list(study.stimuli.order_by("pk").values_list("scored__score", flat=True))


def test_a_duplicate_is_compared_by_its_scores(signed_in, researcher, study):
    twin = duplicate_study(study, researcher, is_simulated=False)
    rng = np.random.default_rng(0)
    for person in range(2):
        make_visit(twin, (ratings_by(person) + rng.normal(0, 20, 16)).clip(0, 100).tolist())
    do_all_work()
    page = signed_in.get(url("model", study), {"test": twin.pk}).text
    table, pair = transfer_table(page), (scores_of(study), scores_of(twin))
    r, expected = table[None, "pearson"], pearsonr(*pair)
    assert float(r["value"]) == pytest.approx(expected.statistic)
    assert (float(r["low"]), float(r["high"])) == pytest.approx(
        tuple(expected.confidence_interval()), abs=0.15
    )
    assert float(table[None, "spearman"]["value"]) == pytest.approx(spearmanr(*pair).statistic)
    assert (r["images"], r["study"], r["other_study"]) == ("16", study.name, twin.name)
    assert f">{expected.statistic:.2f}<" in page
    assert "notice error" not in page


def test_scores_are_paired_by_picture_and_need_no_model(signed_in, researcher):
    first, second = make_study(researcher), make_study(researcher)
    for seed in range(8):
        make_stimulus(first, f"{seed}.png", seed)
    # Five under each other's names, one with only its name in common, and one saved anew.
    for name, seed in [(4, 0), (3, 1), (2, 2), (1, 3), (0, 4), (5, 99), (6, 6)]:
        saved_anew = make_stimulus(second, f"{name}.png", seed)
    make_visit(first, [10, 30, 20, 60, 50, 90, 70, 0])
    make_visit(second, [20, 10, 40, 50, 80, 0, 60])
    do_all_work()
    saved_anew.fingerprint = saved_anew.measurement.pixels = "other pixels"
    saved_anew.save()
    saved_anew.measurement.save()
    r = transfer_table(signed_in.get(url("model", first), {"test": second.pk}).text)[
        None, "pearson"
    ]
    expected = pearsonr([10, 30, 20, 60, 50, 70], [20, 10, 40, 50, 80, 60]).statistic
    assert (r["images"], float(r["value"])) == ("6", pytest.approx(expected))


def test_only_studies_that_the_user_may_see_are_offered(signed_in, study, answered, viewer_of):
    answered.name = "A secret"
    answered.save()
    do_all_work()
    viewer = viewer_of(study)
    assert "A secret" not in viewer.get(url("model", study)).text
    for chosen in (answered.pk, study.pk, "x"):
        assert viewer.get(url("model", study), {"test": chosen}).status_code == 404
    assert (
        "was trained on 5 of these 5"
        in signed_in.get(url("model", study), {"test": answered.pk}).text
    )


def test_new_images_get_what_the_command_line_would_give(signed_in, study):
    files = {f"{seed}.png": picture(seed) for seed in (2, *range(100, 106))}
    assert list(upload(signed_in, study, files | {"notes.png": b"text"})) == ["notes.png"]
    assert predictions(signed_in, study)["2.png"]["remark"] == "Not measured yet."
    do_all_work()

    model, rows = downloaded_model(signed_in, study), predictions(signed_in, study)
    for name, content in files.items():
        assert float(rows[name]["complexity"]) == pytest.approx(predict(io.BytesIO(content), model))
    assert [name for name, row in rows.items() if "trained on" in row["remark"]] == ["2.png"]
    assert study.stimuli.count() == 16

    study.new_images.update(version="older")
    assert {row["complexity"] for row in predictions(signed_in, study).values()} == {""}
    assert not upload(signed_in, study, {"100.png": files["100.png"]})
    do_all_work()
    again = predictions(signed_in, study)["100.png"]
    assert float(again["complexity"]) == pytest.approx(float(rows["100.png"]["complexity"]))
    assert study.new_images.count() == 7
    signed_in.post(url("remove-images", study))
    assert not study.new_images.exists()


def test_a_new_image_never_pushes_another_out(signed_in, study, monkeypatch):
    monkeypatch.setattr(new_images, "MAX_KEPT", 2)
    upload(signed_in, study, {"a.png": picture(1)})
    refused = upload(signed_in, study, {f"{name}.png": picture(2) for name in "abc"})
    assert list(refused) == ["a.png", "c.png"]
    assert "a different image has this name" in refused["a.png"]
    assert "remove the earlier" in refused["c.png"]
    assert sorted(predictions(signed_in, study)) == ["a.png", "b.png"]


def test_a_deep_study_has_new_images_and_a_report_too(signed_in, researcher, answered, monkeypatch):
    def embed(pixels):
        return np.resize(pixels[:8, :, 0] / np.float32(255), EMBEDDING_SIZE)

    for name in ("intricacy.models.embed", "intricacy.models.sources.embed"):
        monkeypatch.setattr(name, embed)
    monkeypatch.setattr("intricacy.models.deep_installed", lambda: True)
    study = rated_study(researcher, model_kind="deep")
    do_all_work()
    upload(signed_in, study, {"new.png": picture(100)})
    signed_in.post(url("report", study))
    do_all_work()

    expected = predict(io.BytesIO(picture(100)), downloaded_model(signed_in, study))
    assert float(predictions(signed_in, study)["new.png"]["complexity"]) == pytest.approx(expected)
    assert (
        "uses the deep model too" in signed_in.get(url("model", study), {"test": answered.pk}).text
    )
    page = signed_in.get(url("report-page", study)).text
    assert list(rows_of(page, "accuracy"))[2:5] == [
        "Deep features",
        "Particle swarm",
        "Ridge regression",
    ]
    assert "started from a head pretrained on SAVOIAS" in page
