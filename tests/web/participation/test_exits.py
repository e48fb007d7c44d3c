"""Everyone who arrives leaves with what they are owed."""

from datetime import timedelta

import pytest
from django.utils import timezone

from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.models import Study
from tests.web.participation.person import Person
from tests.web.participation.services import PROLIFIC, SONA, config_for, fail_checks, study_on


def leave(study, outcome, outside_id="4711"):
    person = Person(study)
    if outcome == "declined":
        return person.post("decline", outside_id=outside_id).json()
    person.start(outside_id=outside_id)
    if outcome == "screened out":
        person.post("steps/screening", answers=[""] * 6)
    elif outcome == "withdrawn":
        person.post("withdraw")
    elif outcome == "expired":
        study.visits.update(last_seen_at=timezone.now() - timedelta(hours=25))
    else:
        fail_checks(person.reach_trials(), {"finished": 0, "one failure": 1}.get(outcome, 2))
        person.finish()
    return person.post("exit", outside_id=outside_id).json()


def essence(way_out):
    return way_out["url"], way_out["completion_code"], way_out["advice"]


@pytest.mark.parametrize(
    ("service", "outcome", "owed"),
    [
        ("prolific", "finished", (PROLIFIC + "DONE", "DONE", "submit")),
        ("prolific", "one failure", (PROLIFIC + "DONE", "DONE", "submit")),
        ("prolific", "two failures", (PROLIFIC + "FAILED", "FAILED", "submit")),
        ("prolific", "screened out", (PROLIFIC + "OUT", "OUT", "submit")),
        *(("prolific", each, ("", "", "return")) for each in ["declined", "withdrawn", "expired"]),
        ("sona", "finished", (SONA + "4711", "", "credit")),
        ("sona", "one failure", (SONA + "4711", "", "credit")),
        ("sona", "screened out", (SONA + "4711", "", "credit")),
        *(("sona", each, ("", "", "cancel")) for each in ["declined", "withdrawn", "expired"]),
        ("other", "finished", ("", "DONE", "")),
        ("other", "one failure", ("", "", "contact")),
        ("none", "screened out", ("", "", "")),
    ],
)
def test_each_outcome_has_an_exit_or_advice(service, outcome, owed):
    study = study_on(service, attention_checks=2, attention_failures_allowed=0)
    way_out = leave(study, outcome)
    assert essence(way_out) == owed
    assert way_out["send_on"] == (owed[2] == "credit")
    assert study.visits.usable().exists() == (outcome == "finished")


def test_a_study_that_opened_without_an_exit_gives_advice():
    study = study_on("prolific", exit_screened_out="")
    assert essence(leave(study, "screened out")) == ("", "", "contact")


def test_someone_from_the_service_before_is_not_sent_to_the_new_one():
    study = study_on("sona", state="open", screening="off")
    person = Person(study).reach_trials(outside_id="4711").finish()
    change_settings(study, {"recruiter": "prolific", "completion_code": "DONE"})
    assert essence(person.post("exit").json()) == ("", "", "contact")


@pytest.mark.parametrize(
    ("service", "settings", "owed"),
    [
        ("prolific", {}, ("", "", "return")),
        ("sona", {}, ("", "", "cancel")),
        ("other", {}, ("", "", "contact")),
        (
            "other",
            {"exit_no_place": "https://panel.example/?p={id}"},
            ("https://panel.example/?p=4711", "", "go_back"),
        ),
    ],
)
def test_a_refusal_has_an_exit_before_consent_and_after(client, service, settings, owed):
    study = study_on(service, state="closed", **settings)
    assert essence(config_for(client, study, "4711")["refusal_exit"]) == owed
    assert essence(Person(study).start(outside_id="4711").json()["exit"]) == owed


def test_an_unsuitable_device_has_its_exit_and_the_page_holds_no_other(client):
    study = study_on("prolific", exit_unsuitable_device="SMALL")
    config = config_for(client, study, "4711")
    assert essence(config["device_exit"]) == (PROLIFIC + "SMALL", "", "return")
    assert not any(f"cc={code}" in str(config) for code in ["DONE", "OUT", "FAILED"])


def test_someone_who_finished_is_never_told_to_return_their_submission(client):
    study = study_on("prolific")
    leave(study, "finished")
    Study.objects.update(state="closed")
    config = config_for(client, study, "4711")
    assert config["refusal"] == "taken_part"
    assert essence(config["refusal_exit"]) == ("", "", "contact")
