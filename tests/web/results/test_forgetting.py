"""Removing an import removes what was computed from it."""

import io

import pandas as pd
import pytest
from django.core.files.base import ContentFile
from django.urls import reverse

from intricacy import models, report, scoring, versions
from intricacy_web.reports.models import Report
from intricacy_web.reports.reporting import request_report
from intricacy_web.results import read
from intricacy_web.results.importing import remove_import
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study
from tests.web.results.importing import import_file
from tests.web.results.studies import IMAGES, during, rated_study, ratings_by

pytestmark = pytest.mark.usefixtures("quick")


def ratings_from(study, researcher, people, images=IMAGES):
    rows = [
        f"p{person},{image:03}.png,{rating}\n"
        for person in people
        for image, rating in enumerate(ratings_by(person, images))
    ]
    file = ContentFile(f"participant,image,rating\n{''.join(rows)}".encode(), "ratings.csv")
    return import_file(study, file, researcher, scale=(0, 100))


def scores_from(study, researcher):
    return import_file(study, ContentFile(b"image,score\n000,1\n001,7\n", "s.csv"), researcher)


def test_the_next_file_meets_nothing_of_the_last(signed_in, researcher, monkeypatch):
    study = make_study(researcher, images=IMAGES, state="draft", model_kind="ridge")
    source = ratings_from(study, researcher, range(3))
    do_all_work()
    monkeypatch.setattr(versions, "FIT_VERSION", 99)
    do_all_work()
    assert study.kept_files.exists()
    remove_import(source)

    def table(name):
        reply = signed_in.get(reverse("api:export", args=[study.pk, name]))
        return pd.read_csv(io.BytesIO(reply.getvalue()))

    assert table("fits.csv").empty
    assert table("images.csv")[["score", "prediction"]].isna().all(axis=None)
    assert not study.kept_files.exists()
    assert not study.artifacts.exists()
    ratings_from(study, researcher, range(10, 14))
    do_all_work()
    assert table("fits.csv").n_participants.tolist() == [4]
    assert not study.artifacts.filter(name__endswith="history.svg").exists()


def test_fits_from_before_the_import_stay(researcher):
    study = rated_study(researcher, model_kind="ridge")
    do_all_work()
    first = study.fits.get()
    source = ratings_from(study, researcher, [7, 8])
    do_all_work()
    remove_import(source)
    assert list(study.fits.all()) == [first]
    do_all_work()
    assert read.current_fit(study).cv_pearson == first.cv_pearson


@pytest.mark.parametrize("kind", ["ratings", "scores"])
@pytest.mark.parametrize("while_it_is_made", [False, True])
def test_the_report_goes_too(signed_in, researcher, monkeypatch, kind, while_it_is_made):
    study = make_study(researcher, images=5, state="draft")
    source = (
        scores_from(study, researcher)
        if kind == "scores"
        else ratings_from(study, researcher, [1, 2], 5)
    )
    request_report(study)
    if while_it_is_made:
        during(monkeypatch, report, "render", lambda: remove_import(source))
    do_all_work()
    if not while_it_is_made:
        assert Report.objects.exists()
        remove_import(source)
    for name in ("report-page", "figures"):
        assert signed_in.get(reverse(f"reports:{name}", args=[study.pk])).status_code == 404


@pytest.mark.parametrize(("module", "step"), [(scoring, "reliability_of"), (models, "fit")])
def test_work_under_way_is_discarded(researcher, monkeypatch, module, step):
    study = make_study(researcher, images=IMAGES, state="draft", model_kind="ridge")
    source = ratings_from(study, researcher, range(3))
    during(monkeypatch, module, step, lambda: remove_import(source))
    do_all_work()
    assert not study.fits.exists()
    assert not study.scores.exists()
    assert read.is_current(study)
