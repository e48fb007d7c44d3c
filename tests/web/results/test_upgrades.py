"""An upgrade is played by raising a version. `tests/stored` does it with real earlier releases."""

import io
import json
from dataclasses import replace

import pandas as pd
import pytest
from django.urls import reverse

from intricacy import versions
from intricacy.measures import MEASURES
from intricacy_web.exports import keeping
from intricacy_web.participation.ending import withdraw
from intricacy_web.reports.models import Report
from intricacy_web.results import jobs, read, worker
from intricacy_web.results.models import Fit, Job, Measurement, Scoring
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.models import Role, Study
from tests.factories import make_visit
from tests.report_text import text_of
from tests.web.results.studies import IMAGES, during, let_time_pass, rated_study, ratings_by

pytestmark = pytest.mark.usefixtures("quick")

SUMMARIES = {"summary.json", "model.json"}
DETAILS = {"images.csv", "dashboard-figures.zip"}
REPORT = {"report.html", "report-figures.zip"}


@pytest.fixture
def study(researcher, request):
    images = getattr(request, "param", IMAGES)
    study = rated_study(researcher, people=4, images=images, model_kind="ridge", state="closed")
    do_all_work()
    return study


@pytest.fixture
def get(signed_in, study):
    return lambda name, *more: signed_in.get(reverse(name, args=[study.pk, *more]))


@pytest.fixture
def upgrade(monkeypatch):
    def upgrade():
        for model in (Scoring, Fit, Report):
            model.objects.update(release="0.0.9")
        monkeypatch.setattr(versions, "FIT_VERSION", 99)

    return upgrade


@pytest.fixture
def kept(get):
    def kept():
        listed = get("api:kept-files").json()["results"]
        assert {file["release"] for file in listed} <= {"0.0.9"}
        return {file["name"]: get("api:kept-file", file["id"]).content for file in listed}

    return kept


def states_of_is_current(study):
    """Before and after each thing that the workers do."""
    seen = [read.is_current(study)]
    while worker.plan() or Job.objects.exists():
        seen.append(read.is_current(study))
        let_time_pass()
        worker.perform(jobs.claim(jobs.due()))
        seen.append(read.is_current(study))
    return seen


@pytest.mark.parametrize("state", ["closed", "paused", "draft"])
def test_the_results_of_a_study_that_is_not_open_stand(study, get, upgrade, monkeypatch, state):
    Study.objects.update(state=state)
    before = get("api:scores").json(), get("api:model").json()
    measured = list(Measurement.objects.values())
    upgrade()
    monkeypatch.setitem(MEASURES, "regions", replace(MEASURES["regions"], version=99))
    assert set(states_of_is_current(study)) == {True}
    assert (get("api:scores").json(), get("api:model").json()) == before
    assert list(Measurement.objects.values()) == measured
    progress = get("api:progress").json()
    assert progress["would_differ"] == ["the images' measures", "the model and its accuracy"]
    assert not progress["is_busy"]


def test_its_pages_say_so_and_only_an_editor_gets_new_results(study, get, upgrade, signed_in, kept):
    model = get("api:model").json()
    upgrade()
    do_all_work()
    pages = ["results:dashboard", "results:gallery", "results:participants"]
    pages += ["reports:model", "reports:report", "exports:index"]
    for page in pages:
        text = text_of(get(page).text)
        assert "made by Intricacy 0.0.9" in text, page
        assert "would differ in the model and its accuracy." in text

    for role, status, fits in [(Role.VIEWER, 403, 1), *[(Role.EDITOR, 204, 2)] * 2]:
        study.memberships.update(role=role)
        assert signed_in.post(reverse("api:renew", args=[study.pk])).status_code == status
        do_all_work()
        assert study.fits.count() == fits
    assert "fitting=99" in read.current_fit(study).versions
    assert not any("would differ" in get(page).text for page in pages)
    assert json.loads(kept()["model.json"]) == model


def test_an_open_study_is_behind_until_it_is_computed_again(study, get, upgrade, kept):
    Study.objects.update(state="open")
    model, table = get("api:model").json(), get("api:export", "images.csv").getvalue()
    figure = read.current_fit(study).cv_pearson
    upgrade()
    seen = states_of_is_current(study)
    assert seen == sorted(seen)
    assert (seen[0], seen[-1]) == (False, True)
    files = kept()
    assert files.keys() == SUMMARIES | DETAILS
    assert (json.loads(files["model.json"]), files["images.csv"]) == (model, table)
    assert json.loads(files["summary.json"])["fit"]["cv_pearson"] == figure
    reply = get("exports:kept-file", study.kept_files.get(name="model.json").pk)
    assert "scenes-model-intricacy-0.0.9.json" in reply["Content-Disposition"]


def test_a_job_from_before_the_upgrade_replaces_nothing_that_is_not_kept(study, upgrade, kept):
    make_visit(study, ratings_by(4))
    worker.plan()
    let_time_pass()
    job = jobs.claim(jobs.due())
    upgrade()
    worker.perform(job)
    do_all_work()
    assert set(pd.read_csv(io.BytesIO(kept()["images.csv"]))["count"]) == {4}
    assert read.scoring(study).participants == 5


@pytest.mark.parametrize("study", [5], indirect=True)
def test_a_report_stands_and_then_is_kept(study, get, upgrade, signed_in, kept):
    url = reverse("reports:report", args=[study.pk])
    signed_in.post(url)
    do_all_work()
    page, figures = get("reports:report-page").content, get("reports:figures").content
    upgrade()
    assert "needs this version" in signed_in.post(url, follow=True).text
    do_all_work()
    assert get("reports:report-page").content == page

    signed_in.post(reverse("results:renew", args=[study.pk]))
    signed_in.post(url)
    do_all_work()
    assert Report.objects.get().release != "0.0.9"
    assert (kept()["report.html"], kept()["report-figures.zip"]) == (page, figures)
    withdraw(study.visits.earliest("pk"))
    assert kept().keys() == {"summary.json"}


def test_a_release_with_the_same_science_keeps_the_report_that_it_replaces(researcher, signed_in):
    study = rated_study(researcher, images=5)
    for _ in range(3):
        signed_in.post(reverse("reports:report", args=[study.pk]))
        do_all_work()
        if not study.kept_files.exists():
            Report.objects.update(release="0.0.9")
    assert sorted(study.kept_files.values_list("name", flat=True)) == sorted(REPORT)


@pytest.mark.parametrize("when", ["before", "during", "after"])
def test_a_withdrawal_reaches_whatever_holds_the_ratings(study, upgrade, kept, monkeypatch, when):
    def leave():
        withdraw(study.visits.earliest("pk"))

    upgrade()
    if when == "before":
        leave()
    if when == "during":
        with monkeypatch.context() as patch:
            during(patch, keeping, "zipped", leave)
            do_all_work()
    if when == "after":
        do_all_work()
        assert kept().keys() == SUMMARIES | DETAILS
        leave()
        assert kept().keys() == SUMMARIES
    do_all_work()
    assert kept().keys() == SUMMARIES
    assert read.scoring(study).participants == read.current_fit(study).participants == 3


def test_a_withdrawal_by_someone_in_no_result_costs_nothing(study, upgrade, kept):
    excluded = make_visit(study, ratings_by(5), is_excluded=True)
    do_all_work()
    upgrade()
    do_all_work()
    withdraw(excluded)
    assert kept().keys() == SUMMARIES | DETAILS
