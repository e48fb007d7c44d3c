import logging
from datetime import timedelta
from unittest import mock

import pytest
from django.apps import apps
from django.core.cache import cache
from django.forms import model_to_dict
from django.utils import timezone

from intricacy_web.participation.models import Visit
from intricacy_web.studies.models import Study
from tests.factories import make_study
from tests.web.participation.person import Person

# All that may be left of someone who withdrew or was screened out.
KEPT = {"id", "study", "label", "kind", "status", "step", "consent", "secret_hash"}
KEPT |= {"outside_id_hash", "consented_at", "last_seen_at", "ended_at", "recruiter"}
KEPT |= {"is_scorable"}  # back at its default, so it says nothing of the ratings
ABOUT = {"outside_id": "outside-4711", "age": 44, "gender": "man"}


@pytest.fixture
def study():
    return make_study(images=3, id_parameter="id")


def whole_database():
    return str([list(model._base_manager.values()) for model in apps.get_models()])


def assert_erased(visit):
    assert {name for name, value in model_to_dict(visit).items() if value} == KEPT
    for related in (visit.trials, visit.answers, visit.incidents, visit.exclusions):
        assert not related.exists()
    assert "outside-4711" not in whole_database()


def test_the_accepted_text_is_kept_with_its_time():
    study = make_study(images=3, consent_text="First wording")
    early, stale = Person(study), Person(study)
    before = timezone.now()
    early.start()
    Study.objects.update(consent_text="Second wording")

    assert stale.start().json()["reason"] == "stale_page"
    study.refresh_from_db()
    stale.start()

    assert (early.visit.consent.text, stale.visit.consent.text) == (
        "First wording",
        "Second wording",
    )
    assert before <= early.visit.consented_at <= stale.visit.consented_at


def test_the_standard_consent_says_whether_the_visit_is_anonymous(study, client):
    assert "are pseudonymous" in client.get(study.participant_path).text
    assert "are anonymous" in client.get(make_study().participant_path).text


def test_withdrawing_erases_the_answers_and_makes_results_owed(study):
    other = Person(study).reach_trials(outside_id="other").finish()
    person = Person(study).reach_trials(**ABOUT)
    person.post("resume")
    person.finish().visit.exclusions.create(excluded=True, reason="Wrote to us")
    Study.objects.update(state="closed")
    version = person.visit.study.data_version

    assert [person.post("withdraw").json()["status"] for _ in range(2)] == ["withdrawn"] * 2

    assert_erased(person.visit)
    assert person.visit.study.data_version == version + 1
    assert list(study.visits.usable()) == [other.visit]
    assert other.visit.trials.filter(rating__isnull=False).count() == 3


def test_an_answer_that_was_still_on_its_way_is_not_stored_after_withdrawal(study):
    person = Person(study).reach_trials(**ABOUT)
    person.post("withdraw")
    person.rate(1)
    person.post("trials/1/failure")
    person.post("steps/questions", answers=["Late"])
    person.post("resume")
    assert_erased(person.visit)


def test_screening_out_leaves_a_count_and_a_hash(study):
    person = Person(study)
    person.start(**ABOUT)
    person.post("resume")
    person.post("steps/screening", answers=["90817263"] * 6)
    assert_erased(Visit.objects.get(status="screened_out"))
    assert "90817263" not in whole_database()


def test_no_time_or_label_tells_when_someone_screened_out_came(study):
    people = [Person(study) for _ in range(3)]
    for number, person in enumerate(people):
        person.start(outside_id=str(number))
    first, failing, last = people
    label_at_the_plates = failing.visit.label

    for person in people:
        answers = [""] * 6 if person is failing else person.plate_answers()
        person.post("steps/screening", answers=answers)
    failing.post("resume")
    failing.post("withdraw")

    kept = failing.visit
    assert (first.visit.label, last.visit.label) == ("P0001", "P0002")
    assert (kept.status, kept.label != label_at_the_plates) == ("screened_out", True)
    times = {kept.consented_at, kept.last_seen_at, kept.ended_at}
    assert [moment.time().isoformat() for moment in times] == ["00:00:00"]


def test_a_receipt_gives_the_exit_and_nothing_else():
    person = Person(make_study(images=3, completion_code="C0FFEE")).reach_trials()
    holder = Person(person.study)
    holder.code = person.visit.secret_hash
    assert holder.post("resume").status_code == holder.rate(1).status_code == 404

    holder.code = person.finish().post("exit").json()["receipt"]

    assert holder.post("exit").json()["completion_code"] == "C0FFEE"
    assert holder.post("withdraw").status_code == holder.get("trials/1/image").status_code == 404
    assert person.visit.status == "finished"


def test_the_code_of_an_expired_visit_is_not_handed_out(client):
    person = Person(make_study(images=3)).reach_trials()
    Visit.objects.update(last_seen_at=timezone.now() - timedelta(hours=25))
    client.cookies["visit"] = person.code
    assert person.code not in client.get(person.study.participant_path).text


def test_an_ids_hash_does_not_link_studies(study):
    hashes = {
        Person(each).reach_trials(**ABOUT).visit.outside_id_hash
        for each in (study, make_study(id_parameter="id"))
    }
    assert len(hashes) == 2


def test_no_address_code_or_outside_id_is_stored_or_logged_in_passing(study, caplog):
    cache.clear()
    caplog.set_level(logging.DEBUG, "django")
    person = Person(study, REMOTE_ADDR="192.0.2.77", raise_request_exception=False)
    person.reach_trials(**ABOUT).finish().rate(1, 101)
    with mock.patch("intricacy_web.participation.pages.new_code", side_effect=OSError):
        assert person.client.get(study.participant_path, {"id": "outside-4711"}).status_code == 500

    assert not cache._cache
    assert "Internal Server Error" in caplog.text
    for place in (whole_database(), caplog.text):
        assert "192.0.2.77" not in place
        assert person.code not in place
    assert "outside-4711" not in caplog.text
