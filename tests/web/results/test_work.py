"""What the workers store when nothing goes wrong."""

import json
from dataclasses import replace
from unittest import mock

import numpy as np
import pytest
from django.core.files.base import ContentFile

import intricacy
from intricacy import models, scoring
from intricacy.measures import MEASURES
from intricacy_web.participation.models import Trial, Visit
from intricacy_web.results import read, worker
from intricacy_web.results.models import Job, Measurement
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.editing import change_settings
from tests.factories import make_stimulus, make_study, make_visit
from tests.pictures import picture
from tests.web.results.studies import IMAGES, rated_study, ratings_by


def scores_of(study):
    return [row["score"] for row in read.image_rows(study)]


def test_uploads_and_visits_give_a_traceable_fit(fitted):
    # With three raters nobody can be 2 SDs from the mean, so a score is the plain mean z-score.
    raw = np.array([ratings_by(person) for person in range(3)])
    z = (raw - raw.mean(axis=1, keepdims=True)) / raw.std(axis=1, ddof=1, keepdims=True)
    rows = list(read.image_rows(fitted))
    assert scores_of(fitted) == pytest.approx(z.mean(axis=0))
    assert [row["mean_rating"] for row in rows] == pytest.approx(raw.mean(axis=0))
    assert rows[z.mean(axis=0).argmax()]["rank"] == 1
    with fitted.stimuli.earliest("pk").image.open() as file:
        assert intricacy.measure(file).items() <= rows[0]["measures"].items()

    fit = read.current_fit(fitted)
    assert (fit.kind, fit.participants, fit.ratings, fit.images) == ("pso", 3, 48, IMAGES)
    assert (fit.data_version, fit.seed, fit.settings["outlier_sd"]) == (3, 0, 2)
    assert "regions=" in fit.versions
    assert fit.summary["runs"]["count"] == 1000
    predictions = [row["prediction"] for row in rows]
    assert fit.train_pearson == pytest.approx(np.corrcoef(predictions, z.mean(axis=0))[0, 1])
    assert fit.train_pearson > fit.cv_pearson > 0.5
    compared = [row["name"] for row in fit.comparison["contenders"]]
    assert compared == ["pso", "ridge", "feature_congestion", "subband_entropy"]
    assert read.is_current(fitted)
    assert not Job.objects.exists()


def test_only_first_showings_by_usable_visits_are_scored():
    study = rated_study(images=5, practice=1)
    do_all_work()
    before = scores_of(study)
    backwards = [90, 70, 50, 30, 10]
    make_visit(study, backwards, kind=Visit.Kind.PREVIEW)
    make_visit(study, backwards, is_excluded=True)
    for status in set(Visit.Status) - {Visit.Status.FINISHED}:
        make_visit(study, backwards, status=status)
    visit, shown = study.visits.earliest("pk"), study.stimuli.earliest("pk")
    practice = study.stimuli.get(is_practice=True)
    for position, kind, stimulus in [(0, "practice", practice), (8, "repeat", shown)]:
        Trial.objects.create(
            visit=visit, position=position, kind=kind, stimulus=stimulus, rating=100
        )
    Trial.objects.create(visit=visit, position=9, kind="attention", expected=0, rating=0)
    do_all_work()
    assert scores_of(study) == before
    assert study.scores.count() == 5
    assert read.scoring(study).ratings == 15
    assert study.raters.count() == 4  # the excluded have figures too


@pytest.mark.parametrize(
    ("people", "images", "needed"),
    [(0, 3, "2 participants"), (1, 3, "1 more participant"), (2, 4, "15 scored and measured")],
)
def test_too_little_data_says_what_is_needed(people, images, needed):
    study = rated_study(people=people, images=images)
    do_all_work()
    assert needed in read.scoring(study).needed
    assert read.current_fit(study) is None
    assert read.is_current(study)


def test_earlier_fits_are_kept_without_their_per_image_data(quick, fitted):
    make_visit(fitted, ratings_by(3))
    assert not read.is_current(fitted)
    do_all_work()
    old, new = fitted.fits.order_by("pk")
    assert (old.participants, new.participants, read.current_fit(fitted)) == (3, 4, new)
    assert len(old.weights) == 11
    assert not old.artifacts.exists()
    assert "000.png" not in json.dumps([old.summary, old.weights])
    assert fitted.predictions.count() == IMAGES
    assert new.artifacts.filter(name__endswith="history.svg").count() == 2


def test_a_change_that_leaves_the_scores_alone_causes_no_refit(quick, fitted):
    make_stimulus(fitted, "unrated.png", 20)
    fitted.mark_data_changed()
    do_all_work()
    assert fitted.fits.count() == 1
    assert read.is_current(fitted)
    assert read.scoring(fitted).fewest_ratings == 0


def test_a_new_group_is_fitted_with(quick, fitted):
    fitted.stimuli.filter(name__in=["000.png", "009.png"]).update(group="harbour")
    fitted.mark_data_changed()
    do_all_work()
    folds = read.whole_fit(fitted).held_out_in
    assert (folds[:, 0] == folds[:, 9]).all()


def test_falling_back_to_too_little_data_ends_the_fit(quick, fitted):
    first = fitted.visits.earliest("pk")
    fitted.visits.exclude(pk=first.pk).update(status=Visit.Status.WITHDRAWN)
    fitted.mark_data_changed()
    do_all_work()
    assert read.current_fit(fitted) is read.whole_fit(fitted) is None
    assert {row["prediction"] for row in read.image_rows(fitted)} == {None}
    assert [rater.visit for rater in fitted.raters.all()] == [first]
    assert fitted.fits.count() == 1


def test_the_analysis_settings_are_followed(quick, study):
    study.model_kind, study.estimator, study.seed = "ridge", "p913", 7
    study.save()
    do_all_work()
    fit = read.current_fit(study)
    assert (fit.kind, fit.seed, fit.summary["runs"]) == ("ridge", 7, None)
    assert scores_of(study) == list(scoring.rater_model(read.ratings(study)).scores.score)


def test_a_changed_measure_is_recomputed_and_refitted_once(quick, fitted, monkeypatch):
    measured = Measurement.objects.earliest("pk").values
    Measurement.objects.update(values=measured | {"regions": -1})
    monkeypatch.setitem(MEASURES, "regions", replace(MEASURES["regions"], version=99))
    do_all_work()
    assert Measurement.objects.earliest("pk").values == measured
    assert fitted.fits.count() == 2
    assert "regions=99" in read.current_fit(fitted).versions


def test_an_image_that_is_made_anew_is_measured_anew():
    study = make_study(images=1)
    do_all_work()
    before = Measurement.objects.get().values
    stimulus = study.stimuli.get()
    stimulus.image, stimulus.fingerprint = ContentFile(picture(9), "new.png"), "new"
    stimulus.save()
    do_all_work()
    assert Measurement.objects.get().values["colors"] > before["colors"]


def test_the_deep_model_says_what_to_install(quick, monkeypatch):
    monkeypatch.setattr(models, "deep_installed", lambda: False)
    study = rated_study(model_kind="deep")
    do_all_work()
    job = study.jobs.get()
    assert (job.kind, job.has_failed) == ("fit", True)
    assert models.DEEP_INSTALL in job.error

    monkeypatch.setattr(models, "deep_installed", lambda: True)
    worker.plan()
    assert [job.kind for job in study.jobs.all()] == ["embed"] * IMAGES


@pytest.mark.skipif(not models.deep_installed(), reason="needs the extra `deep`")
def test_the_deep_model_is_refitted_from_stored_embeddings():
    study = rated_study(model_kind="deep")
    with mock.patch.object(models, "embed", wraps=models.embed) as embed:
        do_all_work()
        make_visit(study, ratings_by(3))
        do_all_work()
    assert embed.call_count == IMAGES
    assert (read.scoring(study).needed, [job.error for job in study.jobs.all()]) == ("", [])
    fit = read.current_fit(study)
    assert (fit.kind, fit.participants) == ("deep", 4)
    assert [row["name"] for row in fit.comparison["contenders"]][:3] == ["deep", "pso", "ridge"]
    first = read.image_rows(study)[0]
    with study.stimuli.get(pk=first["id"]).image.open() as file:
        predicted = intricacy.predict(file, read.whole_fit(study).model)
    assert predicted == pytest.approx(first["prediction"], abs=1e-4)


def test_a_new_target_is_drawn():
    study = rated_study(images=3)
    do_all_work()
    before = bytes(study.artifacts.get().content)
    change_settings(study, {"target_ratings": 40})
    do_all_work()
    assert bytes(study.artifacts.get().content) != before
