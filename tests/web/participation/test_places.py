"""A quota, and a target of ratings, count those who are under way."""

import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection
from django.utils import timezone

from intricacy_web.results import read
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.overview import overview
from tests.factories import make_study, make_visit
from tests.web.participation.person import Person
from tests.web.participation.services import config_for, study_on

each_limit = pytest.mark.parametrize("limit", ["participant_quota", "target_ratings"])


@each_limit
def test_of_40_who_consent_together_5_get_the_code(transactional_db, limit):
    study = study_on("none", screening="off", completion_code="DONE", **{limit: 5})
    people = [Person(study) for _ in range(40)]
    together = threading.Barrier(len(people))

    def consent(person):
        together.wait(30)
        try:
            return person.start().json().get("reason")
        finally:
            connection.close()

    with ThreadPoolExecutor(len(people)) as pool:
        refusals = list(pool.map(consent, people))

    assert Counter(refusals) == {None: 5, "full": 35}
    admitted = [person for person, refusal in zip(people, refusals, strict=True) if not refusal]
    codes = [person.reach_trials().finish().post("exit").json() for person in admitted]
    assert [each["completion_code"] for each in codes] == ["DONE"] * 5
    study.refresh_from_db()
    assert (study.visits.count(), study.state, study.closed_by) == (5, "closed", limit)


def fall_silent(person):
    person.study.visits.update(last_seen_at=timezone.now() - timedelta(minutes=31))


@each_limit
@pytest.mark.parametrize(
    "leave",
    [
        fall_silent,
        lambda person: person.post("withdraw"),
        lambda person: person.post("steps/screening", answers=[""] * 6),
    ],
    ids=["silent", "withdrawn", "screened out"],
)
def test_people_are_turned_away_before_consent_until_a_place_is_free(client, limit, leave):
    study = study_on("sona", **{limit: 1})
    first = Person(study)
    first.start(outside_id="11")
    assert config_for(client, study, "12")["refusal"] == "full"
    leave(first)
    assert config_for(client, study, "12")["refusal"] is None
    assert Person(study).start(outside_id="12").status_code == 200


@each_limit
def test_prolifics_replacement_is_admitted_at_once(limit):
    study = study_on("prolific", **{limit: 1})
    assert [Person(study).start(outside_id=who).status_code for who in "ab"] == [200, 200]


def rate_all_alike(person):
    for trial in person.visit.trials.all():
        person.rate(trial.position, 50 if trial.kind == "main" else trial.position)
    return person


@each_limit
def test_someone_who_cannot_be_scored_gets_the_code_and_leaves_their_place(researcher, limit):
    study = study_on(
        "none", researcher, screening="off", repeat_trials=1, completion_code="DONE", **{limit: 1}
    )
    constant = rate_all_alike(Person(study).reach_trials()).finish()
    assert constant.post("exit").json()["completion_code"] == "DONE"
    study.refresh_from_db()
    assert (study.state, overview(researcher).get().participant_count) == ("open", 0)

    Person(study).reach_trials().finish()
    study.refresh_from_db()
    assert (study.state, study.closed_by) == ("closed", limit)
    do_all_work()
    assert list(read.retained(study)) == list(study.visits.scorable())


def test_stored_visits_that_cannot_be_scored_are_found():
    study = make_study(images=3)
    varied, *_ = (make_visit(study, each) for each in [[1, 1, 2], [5, 5, 5], [1, 2]])
    migration = import_module("intricacy_web.participation.migrations.0006_find_unscorable_visits")
    migration.find_unscorable(apps, None)
    assert list(study.visits.scorable()) == [varied]
