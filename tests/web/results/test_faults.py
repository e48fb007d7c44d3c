"""Whatever goes wrong, the results end up as those of an undisturbed run."""

import os
import threading
import time
from unittest import mock

import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import FileSystemStorage
from django.db import OperationalError
from django.urls import reverse

from intricacy import models, scoring
from intricacy_web.operations import embedded_worker
from intricacy_web.participant_key import participant_key
from intricacy_web.participation.models import Visit
from intricacy_web.results import heartbeat, jobs, read, worker
from intricacy_web.results.models import Job, Measurement
from intricacy_web.results.work import measuring
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study, make_visit
from tests.pictures import picture
from tests.web.results.studies import IMAGES, during, let_time_pass, rated_study, ratings_by

pytestmark = pytest.mark.usefixtures("quick")


def next_job(kind):
    """Do what comes before it, and then claim it."""
    while True:
        worker.plan()
        let_time_pass()
        job = jobs.claim(jobs.due())
        if job.kind == kind:
            return job
        worker.perform(job)


def catch_up():
    for _ in range(20):
        worker.plan()
        let_time_pass()
        while job := jobs.claim(jobs.due()):
            worker.perform(job)


def test_a_job_is_held_by_one_worker_until_its_lease_ends():
    make_study(images=1)
    first = next_job("measure")
    assert jobs.claim(jobs.due()) is None
    let_time_pass()
    second = jobs.claim(jobs.due())
    assert second.pk == first.pk
    jobs.finish(first)
    assert Job.objects.get().lease == second.lease


@pytest.mark.django_db(transaction=True)
def test_a_lease_outlasts_a_long_job(settings, monkeypatch):
    settings.LEASE_SECONDS = 0.4
    make_study(images=1)

    def wait_for_two_renewals():
        ends, deadline = set(), time.monotonic() + 20
        while len(ends) < 3:
            assert time.monotonic() < deadline
            ends.add(Job.objects.get(kind="measure").due_at)
            time.sleep(0.02)

    during(monkeypatch, measuring, "measure", wait_for_two_renewals)
    worker.sweep()
    assert Measurement.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_a_job_that_hangs_loses_its_lease_and_its_process(settings, monkeypatch):
    settings.LEASE_SECONDS, settings.JOB_SECONDS = 0.2, 0.1
    make_study(images=1)
    ended = threading.Event()
    monkeypatch.setattr(worker, "os", mock.Mock(_exit=lambda status: ended.set()))

    def hang():
        assert ended.wait(20)
        raise SystemExit

    during(monkeypatch, measuring, "measure", hang)
    with pytest.raises(SystemExit):
        worker.sweep()
    job = Job.objects.get(kind="measure")
    assert (job.lease, job.attempts) == ("", 1)
    assert "stopped after 0.1 seconds" in job.error


def test_stopping_serve_frees_its_own_job_and_costs_no_try(monkeypatch):
    make_study(images=2)
    own = next_job("measure")
    with mock.patch.object(jobs.os, "getpid", return_value=0):
        foreign = jobs.claim(jobs.due())
    child = mock.Mock(pid=os.getpid())
    monkeypatch.setattr(embedded_worker, "_start_worker", lambda: child)
    monkeypatch.setattr(heartbeat, "connection", mock.Mock())
    embedded_worker._supervise(mock.Mock(wait=lambda seconds: True))
    assert (jobs.due().get(), jobs.due().get().attempts) == (own, 0)
    assert Job.objects.get(pk=foreign.pk).lease == foreign.lease


def test_dead_workers_and_lost_jobs_change_nothing(fitted):
    disturbed = rated_study()
    for kind in ["score", "measure", "fit"]:
        next_job(kind)  # and its worker is never heard of again
        if kind == "measure":
            Job.objects.all().delete()
    catch_up()
    assert read.current_fit(disturbed).weights == read.current_fit(fitted).weights
    assert disturbed.fits.count() == 1
    assert not Job.objects.exists()


@pytest.mark.parametrize(
    ("kind", "module", "function"),
    [("score", scoring, "estimate"), ("measure", measuring, "measure"), ("fit", models, "fit")],
)
def test_a_job_that_runs_twice_at_once_counts_once(study, monkeypatch, kind, module, function):
    job = next_job(kind)
    during(monkeypatch, module, function, lambda: worker.perform(job))
    worker.perform(job)
    do_all_work()
    assert study.fits.count() == 1
    assert read.scoring(study).revision == 1 + IMAGES


@pytest.mark.parametrize(
    ("kind", "module", "function"), [("score", scoring, "estimate"), ("fit", models, "fit")]
)
def test_an_older_result_does_not_replace_a_newer(study, monkeypatch, kind, module, function):
    def another_worker_overtakes():
        make_visit(study, ratings_by(3))
        Job.objects.update(lease="")
        do_all_work()

    job = next_job(kind)
    during(monkeypatch, module, function, another_worker_overtakes)
    worker.perform(job)
    assert read.is_current(study)
    assert read.scoring(study).participants == study.fits.get().participants == 4


def test_a_late_fit_does_not_outlive_its_data(study, monkeypatch):
    def everyone_withdraws():
        study.visits.update(status=Visit.Status.WITHDRAWN)
        study.mark_data_changed()
        do_all_work()

    job = next_job("fit")
    during(monkeypatch, models, "fit", everyone_withdraws)
    worker.perform(job)
    assert not study.fits.exists()
    assert not study.artifacts.exists()


def test_an_image_that_kills_its_worker_fails_alone_and_can_be_retried(study):
    deadly = next_job("measure")
    deaths = 1
    for _ in range(10):
        worker.plan()
        let_time_pass()
        while job := jobs.claim(jobs.due()):
            if job.pk == deadly.pk:
                deaths += 1
            else:
                worker.perform(job)
    assert deaths == 3
    assert (Job.objects.get().has_failed, Job.objects.get().error) == (True, jobs.DIED)
    assert read.current_fit(study).images == IMAGES - 1
    assert "not in the fit: 1." in read.whole_fit(study).notes[-1]

    jobs.retry(study)
    assert not read.is_current(study)
    do_all_work()
    assert read.current_fit(study).images == IMAGES


def test_a_damaged_file_fails_with_its_reason():
    stimulus = make_study(images=1).stimuli.get()
    with stimulus.image.open("wb") as file:
        file.write(b"not an image")
    catch_up()
    job = Job.objects.get()
    assert (job.has_failed, job.attempts) == (True, 3)
    assert "image" in job.error


def test_a_crashing_fit_fails_until_the_data_change(study, caplog):
    caplog.set_level("CRITICAL", "intricacy_web")  # xdist cannot pass on a log with this message
    with mock.patch.object(models, "fit", side_effect=ValueError("a\0b\ud800")) as fit:
        catch_up()
    assert fit.call_count == 3
    assert Job.objects.get(has_failed=True).error == "ValueError: ab?"
    assert not read.is_current(study)
    make_visit(study, ratings_by(3))
    do_all_work()
    assert read.current_fit(study).participants == 4


@pytest.mark.parametrize(
    ("owner", "method", "error"),
    [(FileSystemStorage, "open", OSError), (Measurement, "save", OperationalError)],
)
def test_an_outage_condemns_no_image(owner, method, error):
    make_study(images=2)
    with mock.patch.object(owner, method, side_effect=error):
        catch_up()
    assert [(job.has_failed, job.outages) for job in Job.objects.all()] == [(False, 20)] * 2
    catch_up()
    assert Measurement.objects.count() == 2
    assert not Job.objects.exists()


def test_a_lost_file_holds_up_no_output_and_the_fit_says_so(study, signed_in):
    participant_key()
    image = study.stimuli.earliest("pk").image
    image.storage.delete(image.name)
    catch_up()
    assert "missing from storage" in Job.objects.get(has_failed=True).error
    assert "not in the fit: 1." in read.current_fit(study).summary["notes"][-1]
    for path in ["model/", "scores/", "exports/archive.zip"]:
        reply = signed_in.get(f"/api/studies/{study.pk}/{path}")
        assert (reply.status_code, bool(reply.getvalue())) == (200, True)

    image.storage.save(image.name, ContentFile(picture(0)))
    jobs.retry(study)
    catch_up()
    assert read.current_fit(study).images == IMAGES


def test_an_outage_does_not_hold_up_the_fit_but_keeps_it_from_being_final(study, signed_in):
    image = study.stimuli.earliest("pk").image
    image.storage.delete(image.name)
    with mock.patch.object(FileSystemStorage, "exists", return_value=False):  # a disk unmounted
        catch_up()
    assert read.current_fit(study).images == IMAGES - 1
    assert "could not be read from storage" in Job.objects.get(has_failed=False).error
    for path in ["model/", "scores/", "exports/archive.zip"]:
        assert signed_in.get(f"/api/studies/{study.pk}/{path}").status_code == 409
    for name in ["reports:model-file", "reports:predictions"]:
        assert "behind the data" in signed_in.get(reverse(name, args=[study.pk]), follow=True).text

    image.storage.save(image.name, ContentFile(picture(0)))
    catch_up()
    assert read.is_current(study)
    assert read.current_fit(study).images == IMAGES


def test_an_outcome_is_recorded_once_the_database_is_back(monkeypatch):
    make_study(images=1)
    job = next_job("measure")
    monkeypatch.setattr(worker, "connection", mock.Mock())
    monkeypatch.setattr(worker, "NAP_SECONDS", 0)
    finish = mock.Mock(side_effect=[OperationalError, OperationalError, None])
    monkeypatch.setattr(jobs, "finish", finish)
    worker.perform(job)
    assert finish.call_count == 3
    assert worker.connection.close.call_count == 2
