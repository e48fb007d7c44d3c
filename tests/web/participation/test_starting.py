from datetime import timedelta
from unittest import mock

import pytest
from django.core.cache import cache
from django.utils import timezone

from intricacy_web.participation.models import StartCount
from intricacy_web.results import worker
from intricacy_web.studies.models import Study
from tests.factories import make_study, make_visit
from tests.web.participation.person import Person


def test_starting_twice_gives_one_visit():
    person = Person(make_study(images=3))
    assert person.start().json() == person.start().json()
    assert person.study.visits.get().trials.count() == 3


def test_only_adults_who_say_so_can_start():
    person = Person(make_study(images=3))
    for given in [{"adult": False}, {"adult": None}, {"age": 17}, {"age": 999}, {"gender": "?"}]:
        reply = person.start(**given)
        assert (reply.status_code, reply.json()["reason"]) == (400, "invalid")
    assert not person.study.visits.exists()


@pytest.mark.parametrize("state", ["draft", "paused", "closed"])
def test_only_those_under_way_go_on_in_a_study_that_is_not_open(state, client):
    study = make_study(images=3)
    person = Person(study)
    person.start()
    Study.objects.update(state=state)

    assert Person(study).start().json()["reason"] == "not_open"
    assert client.get(study.participant_path).context["config"]["refusal"] == "not_open"
    assert person.reach_trials().finish().state["status"] == "finished"


def test_labels_pass_over_those_of_imported_participants():
    study = make_study(images=3)
    make_visit(study, label="P0001", kind="imported")
    assert Person(study).reach_trials().visit.label == "P0002"


def test_an_address_may_start_only_so_many_visits(settings):
    settings.START_RATE = "3/hour"
    study = make_study(images=3, screening="off")
    classroom = [Person(study, REMOTE_ADDR="192.0.2.7") for _ in range(4)]

    assert [person.start().status_code for person in classroom] == [200, 200, 200, 429]

    assert Person(study, REMOTE_ADDR="192.0.2.8").start().status_code == 200
    assert classroom[0].post("resume").status_code == 200
    assert classroom[0].start().status_code == 200  # as after a lost reply


def test_the_limit_is_shared_by_all_processes_and_lasts_for_its_period(settings):
    settings.START_RATE = "1/hour"
    study = make_study(screening="off")
    Person(study).start()
    cache.clear()  # which each process has for itself
    assert Person(study).start().status_code == 429

    with mock.patch.object(timezone, "now", return_value=timezone.now() + timedelta(minutes=61)):
        assert [Person(study).start().status_code for _ in range(2)] == [200, 429]


def test_a_worker_forgets_an_address_after_the_period():
    Person(make_study(screening="off")).start()
    for minutes, left in [(59, 1), (61, 0)]:
        later = timezone.now() + timedelta(minutes=minutes)
        with (
            mock.patch.object(timezone, "now", return_value=later),
            mock.patch.multiple(worker, plan=mock.DEFAULT, send_sweep=mock.DEFAULT),
        ):
            worker.sweep()
        assert StartCount.objects.count() == left


def test_by_default_a_classroom_gets_in():
    study = make_study(screening="off")
    assert {Person(study).start().status_code for _ in range(120)} == {200}


def test_only_a_member_gets_a_preview(client, researcher):
    own, others = make_study(researcher, state="draft"), make_study(state="draft")
    assert client.get(f"{own.participant_path}preview/").status_code == 302
    client.force_login(researcher)
    assert client.get(f"{others.participant_path}preview/").status_code == 404

    ticket = client.get(f"{own.participant_path}preview/").context["config"]["preview_ticket"]

    assert Person(own).start(preview_ticket=ticket).status_code == 200
    assert Person(others).start(preview_ticket=ticket).status_code == 409
    assert Person(own).start(preview_ticket=ticket + "x").status_code == 409


def test_a_researchers_session_changes_nothing_but_a_notice(researcher, client):
    study = make_study(researcher, images=3)
    person = Person(study)
    person.client.force_login(researcher)
    assert "researcher is signed in" in person.client.get(study.participant_path).text
    assert "researcher is signed in" not in client.get(study.participant_path).text
    assert person.reach_trials().visit.kind == "participant"
