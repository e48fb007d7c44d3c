"""The dashboard and the gallery, and the endpoints that give a script the same."""

import io

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils.html import strip_tags
from PIL import Image

from intricacy import models
from intricacy_web.participation.models import Incident
from intricacy_web.results import heartbeat, jobs, read, worker
from intricacy_web.results.models import Job
from intricacy_web.results.views import gallery
from intricacy_web.results.worker import do_all_work
from tests.factories import make_stimulus, make_study, make_visit
from tests.web.results.studies import IMAGES, rated_study, ratings_by

PAGES = ["results:dashboard", "results:gallery", "results:participants", "results:import"]


@pytest.fixture
def get(signed_in):
    def get(name, study, *arguments, **query):
        reply = signed_in.get(reverse(name, args=[study.pk, *arguments]), query)
        assert reply.status_code == 200
        return reply

    return get


def test_an_empty_study_has_every_page(get, researcher):
    study = make_study(researcher)
    assert get("api:progress", study).json()["fit"] is None
    for name in PAGES:
        get(name, study)
    do_all_work()
    assert "A fit needs 2 participants" in get("results:dashboard", study).text
    make_visit(study)
    page = get("results:dashboard", study).text
    assert "once the ratings are scored" in page
    assert "A fit needs" not in page


def test_the_dashboard_and_the_api_show_the_fit(get, signed_in, fitted):
    heartbeat.beat()
    fit = read.current_fit(fitted)
    text = strip_tags(get("results:dashboard", fitted).text)
    assert f"{fit.train_pearson:.2f}Training r" in text
    assert f"{fit.cv_pearson:.2f}Cross-validated r" in text
    assert "Subband Entropy" in text
    assert "Results are up to date" in text
    assert "No worker" not in text
    for name in ["scatter.svg", "weights.svg", "models.svg", "ratings.svg"]:
        assert b"<svg" in get("results:figure", fitted, name).content

    progress = get("api:progress", fitted).json()
    assert (progress["is_current"], progress["is_busy"]) == (True, False)
    assert progress["fit"] == get("api:fits", fitted).json()["results"][0]
    assert progress["fit"]["cv_pearson"] == fit.cv_pearson
    assert progress["funnel"]["finished"] == progress["scoring"]["participants"] == 3
    rows = get("api:scores", fitted).json()["results"]
    inputs = models.Inputs.from_rows(
        *zip(*[(r["image"], r["measures"]) for r in rows], strict=True)
    )
    model = models.Model.from_dict(get("api:model", fitted).json())
    assert model.predict(inputs) == pytest.approx([row["prediction"] for row in rows])

    make_visit(fitted, ratings_by(3))
    for name in ["results:sections", "results:gallery", "results:participants"]:
        assert "behind the data" in get(name, fitted).text
    assert "behind the data" in get("results:image", fitted, rows[0]["id"]).text
    assert not get("api:progress", fitted).json()["is_current"]
    for name in ["api:model", "api:scores"]:
        assert signed_in.get(reverse(name, args=[fitted.pk])).status_code == 409
    assert get("api:scores", fitted, allow_stale="true").json()["results"] == rows


@pytest.mark.parametrize("retry", ["results:retry", "api:retry"])
def test_trouble_is_shown_and_can_be_retried(get, signed_in, researcher, retry):
    study = make_study(researcher)
    stimulus = make_stimulus(study, "<b>.png", 1)
    for kind in ["participant", "participant", "preview"]:
        visit = make_visit(study, kind=kind)
        Incident.objects.create(visit=visit, kind="load_failure", stimulus=stimulus)
    worker.plan()
    jobs.fail(jobs.claim(jobs.due()), "It <broke>.", is_final=True)

    page = get("results:dashboard", study).text
    assert "No worker is running" in page
    assert "&lt;b&gt;.png</a> failed. It &lt;broke&gt;." in page
    assert "&lt;b&gt;.png, for 2 participants" in page
    progress = get("api:progress", study).json()
    assert progress["problems"] == [
        {"kind": "measure", "image": "<b>.png", "error": "It <broke>.", "has_failed": True}
    ]
    assert signed_in.get(reverse("results:maps", args=[study.pk, stimulus.pk])).status_code == 404

    signed_in.post(reverse(retry, args=[study.pk]))
    do_all_work()
    assert not Job.objects.exists()
    assert "Edge density" in get("results:image", study, stimulus.pk).text


def test_the_gallery_pages_through_the_ranking(get, researcher, monkeypatch):
    study = make_study(researcher, images=6)
    make_visit(study, [30, 10, 50, 20, 40])
    do_all_work()
    monkeypatch.setattr(gallery, "IMAGES_PER_PAGE", 3)

    def names(**query):
        return [
            int(s.name[:3]) for s, _ in get("results:gallery", study, **query).context["images"]
        ]

    assert (names(), names(page=2)) == ([2, 4, 0], [3, 1])
    assert names(order="lowest") == [1, 3, 0]
    assert names(order="unscored") == [5]


def test_an_image_has_its_ratings_and_maps(get, researcher):
    study = make_study(researcher, images=3)
    for rating in [0, 9.5, 100]:
        make_visit(study, [rating, 20, 30])
    make_visit(study, [55, 20, 30], is_excluded=True)
    make_visit(study, [55, 20, 30], kind="preview")
    do_all_work()
    stimulus = study.stimuli.earliest("pk")
    page = get("results:image", study, stimulus.pk).context
    assert [trial["rating"] for trial in page["page"]] == [0, 9.5, 100, 55]
    assert [bar.count for bar in page["histogram"]] == [2, *[0] * 8, 1]
    assert len(page["measures"]) == 13
    maps = Image.open(io.BytesIO(get("results:maps", study, stimulus.pk).content))
    assert maps.size == (3 * stimulus.width, stimulus.height)


def test_a_nearly_black_image_is_measured_as_it_is_shown(get, researcher):
    study = make_study(researcher, images=1)
    stimulus, png = study.stimuli.get(), io.BytesIO()
    Image.fromarray(np.eye(64, 96, dtype=np.uint8)).convert("RGB").save(png, "PNG")
    stimulus.image.save("dark.png", ContentFile(png.getvalue()))
    do_all_work()
    assert read.image_rows(study).get()["measures"]["contrast"] == 0
    assert get("results:maps", study, stimulus.pk).content


def test_a_simulated_study_s_figures_say_so(get, researcher):
    study = rated_study(researcher, images=3, is_simulated=True)
    do_all_work()
    assert "Simulated" in get("results:figure", study, "ratings.svg").text


def test_queries_do_not_grow_with_the_study(quick, get, fitted):
    def queries():
        with CaptureQueriesContext(connection) as captured:
            for name in [*PAGES, "api:progress", "api:scores", "api:participants", "api:fits"]:
                get(name, fitted)
            get("results:image", fitted, fitted.scores.earliest("rank").pk)
        return len(captured)

    before = queries()
    for seed in range(IMAGES, IMAGES + 3):
        make_stimulus(fitted, f"{seed}.png", seed)
        make_visit(fitted, ratings_by(seed, seed + 1))
    do_all_work()
    assert queries() == before


def test_large_maps_wait_for_a_click_and_come_reduced(get, researcher, monkeypatch):
    study = make_study(researcher, images=1)
    do_all_work()
    stimulus = study.stimuli.get()
    assert '<details class="card" open>' in get("results:image", study, stimulus.pk).text
    monkeypatch.setattr(gallery, "QUICK_MAP_PIXELS", 1000)
    monkeypatch.setattr(gallery, "MAP_SIDE", 48)
    assert '<details class="card">' in get("results:image", study, stimulus.pk).text
    assert Image.open(io.BytesIO(get("results:maps", study, stimulus.pk).content)).width == 144


def test_the_dashboard_counts_the_flagged_who_still_count(get, researcher):
    study = make_study(researcher, images=5)
    make_visit(study, [10, 20, 30, 40, 50])
    for is_excluded in (False, True):
        make_visit(study, [50] * 5, is_excluded=is_excluded)
    do_all_work()
    text = strip_tags(get("results:dashboard", study).text)
    assert "1Not scored" in text
    assert "Flagged" not in text
    make_visit(study, [10, 20, 30, 40, 50]).trials.update(response_ms=100)
    do_all_work()
    assert "1FlaggedStill counted" in strip_tags(get("results:dashboard", study).text)


def test_imported_scores_are_not_shown_as_a_study_that_awaits_people(get, signed_in, researcher):
    study = make_study(researcher, images=3, state="draft")
    assert "Nobody can take part until" in get("results:dashboard", study).text
    table = ContentFile(b"image,score\n000,1\n001,2\n002,4\n", "scores.csv")
    signed_in.post(reverse("results:import", args=[study.pk]), {"action": "import", "file": table})
    page = get("results:dashboard", study).text
    assert "behind the data" in page
    assert "Consented" not in page
    assert "Nobody can take part" not in page
    assert "To do" not in get("studies:setup", study).text
    do_all_work()
    assert reverse("results:dashboard", args=[study.pk]) in signed_in.get("/admin/").text
