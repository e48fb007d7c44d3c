"""Dashboard, report, API and exports agree, and pandas gets their figures from the archive."""

import io
import json
import re
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pandas as pd
import pytest
from django.urls import reverse

from intricacy_web.participation.ending import withdraw
from intricacy_web.participation.models import Answer, Trial
from intricacy_web.reports.reporting import request_report
from intricacy_web.results.exclusions import set_excluded
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study, make_visit
from tests.report_text import rows_of, text_of, use_few_permutations

IMAGES, EACH, RETAINED = 24, 16, 9


def stats_of(page):
    """The page's large figures, by the words under them."""
    found = re.findall(
        r'<div class="stat"[^>]*><strong>(.*?)</strong>(.*?)(?:<small>|</div>)', page
    )
    return {text_of(name): value for value, name in found}


def awkward_study(researcher):
    """Everyone rates 16 of 24 images, which come in pairs. Nine of the 16 people count."""
    random = np.random.default_rng(0)
    study = make_study(researcher, images=IMAGES, model_kind="ridge", outlier_sd=1.5)
    for at, image in enumerate(study.stimuli.order_by("pk")):
        study.stimuli.filter(pk=image.pk).update(group=f"pair {at // 2}")

    def person(constant=False, missed=0, **fields):
        ratings = np.arange(IMAGES) * 2.5 + random.uniform(0, 40, IMAGES)
        visit = make_visit(study, [50] * IMAGES if constant else ratings.round(), **fields)
        visit.trials.filter(position__in=random.permutation(IMAGES)[EACH:] + 1).delete()
        seen = visit.trials.first().stimulus
        Trial.objects.create(visit=visit, position=30, kind="repeat", stimulus=seen, rating=1)
        for at in range(2):
            check = {"kind": "attention", "expected": 0, "rating": 90 * (at < missed)}
            Trial.objects.create(visit=visit, position=40 + at, **check)
        Answer.objects.create(visit=visit, position=1, question="Why?", text="The colours")
        return visit

    for _ in range(RETAINED - 2):
        person()
    person(missed=1)
    person().trials.update(response_ms=100)  # flagged, and still counted
    person(constant=True)
    person(status="failed_attention", missed=2)
    person(status="under_way")
    person(kind="preview")
    make_visit(study, status="screened_out")
    set_excluded(study, [person().pk, person(constant=True).pk], True, "Pilot", researcher)
    leaver = person()
    do_all_work()
    withdraw(leaver)
    return study


def test_every_place_gives_the_same_figures(signed_in, researcher, tmp_path, monkeypatch):
    def get(name, *more):
        return signed_in.get(reverse(name, args=[study.pk, *more]))

    use_few_permutations(monkeypatch)
    study = awkward_study(researcher)
    request_report(study)
    do_all_work()
    ZipFile(io.BytesIO(get("api:export", "archive.zip").getvalue())).extractall(tmp_path)
    monkeypatch.chdir(tmp_path / "scenes")
    mine = {}
    exec(re.search("```python(.*)```", Path("README.md").read_text("utf-8"), re.S)[1], mine)
    people, answers, fits = (
        pd.read_csv(f"data/description-{name}_data.csv")
        for name in ("participants", "answers", "fits")
    )
    scored, images = mine["scored"], mine["images"].set_index("image")
    progress, summary = (
        get("api:progress").json(),
        json.loads(Path("results/summary.json").read_bytes()),
    )
    dashboard, report = stats_of(get("results:dashboard").text), get("reports:report-page").text
    assert (summary["scoring"], summary["fit"]) == (progress["scoring"], progress["fit"])

    # Who counts
    counted = set(scored.participant)
    assert (len(counted), len(scored)) == (RETAINED, RETAINED * EACH)
    assert set(people[people.included].participant) == counted
    assert set(answers[answers.included].participant) == counted
    listed = get("api:participants").json()["results"]
    assert {person["label"] for person in listed if person["included"]} == counted
    assert set(re.findall(r"T\d{4}", get("reports:criteria").text)) == counted
    assert progress["scoring"]["participants"] == progress["fit"]["participants"] == RETAINED
    assert rows_of(report, "participants")["Retained"] == [str(RETAINED)]
    assert f"{RETAINED} participants gave {len(scored)} ratings" in text_of(report)
    funnel = {
        "Consented": 16, "Screened out": 1, "Under way": 1, "Failed the checks": 1, "Withdrew": 1,
        "Finished": 12, "Excluded": 2, "Not scored": 1, "Flagged": 1, "In all": len(scored),
    }  # fmt: skip
    assert {name: int(dashboard[name]) for name in funnel} == funnel
    assert (len(people), people.excluded.sum(), people.left_out.count()) == (16, 2, 1)
    assert (progress["funnel"]["excluded"], progress["funnel"]["left_out"]) == (2, 1)
    assert people.attention_checks_failed.value_counts().to_dict() == {0: 12, 1: 1, 2: 1}

    # Each image's plain figures
    from_api = pd.DataFrame(get("api:scores").json()["results"]).set_index("image")
    for table in (images, from_api):
        assert table[["mean", "sd", "count"]].to_numpy() == pytest.approx(mine["norms"].to_numpy())
    assert images.outliers.any()
    trimmed = images.outliers.idxmax()
    page = get("results:image", from_api.id[trimmed])
    assert float(stats_of(page.text)["Mean rating"]) == pytest.approx(
        images["mean"][trimmed], abs=0.0051
    )
    assert sum(bar.count for bar in page.context["histogram"]) == images["count"][trimmed]

    # The model's accuracy
    [fit] = fits[fits.is_current].to_dict("records")
    in_report = rows_of(report, "accuracy")["Ridge regression"]
    for name, cell, shown in zip(
        ["train_pearson", "cv_pearson", "cv_spearman", "cv_rmse"],
        in_report,
        ["Training r", "Cross-validated r", "Cross-validated Spearman", "Cross-validated RMSE"],
        strict=False,
    ):
        assert [fit[name], progress["fit"][name]] == pytest.approx([mine[name]] * 2), name
        printed = [float(dashboard[shown]), float(cell.split()[0])]
        assert printed == pytest.approx([mine[name]] * 2, abs=0.0051), name
    held_out = mine["held_out"].join(images.group, on="image")
    assert held_out.groupby(["repeat", "group"]).fold.nunique().max() == 1

    # The reliability and the ceiling
    in_report = {
        name[:7]: float(cells[0].split()[0])
        for name, cells in rows_of(report, "reliability").items()
    }
    for name, shown in [("split_half", "Split-half"), ("ceiling", "Ceiling")]:
        stored = progress["scoring"]["reliability"][name]
        assert [float(dashboard[shown]), in_report[shown[:7]]] == pytest.approx(
            [stored] * 2, abs=0.0051
        )


def test_a_ceiling_that_could_be_chance_is_nowhere(signed_in, researcher):
    random = np.random.default_rng(3)
    study = make_study(researcher, images=16, model_kind="ridge")
    for _ in range(3):
        make_visit(study, random.uniform(0, 100, 16))
    do_all_work()
    found = signed_in.get(reverse("api:progress", args=[study.pk])).json()["scoring"]["reliability"]
    assert found["split_half"] > found["split_half_low"] == 0
    assert found["ceiling"] is None
    page = signed_in.get(reverse("results:dashboard", args=[study.pk])).text
    assert stats_of(page)["Ceiling"] == "\N{EN DASH}"
    assert b"Ceiling" not in bytes(study.artifacts.get(name="models.svg").content)
