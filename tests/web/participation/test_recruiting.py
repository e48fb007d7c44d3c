from unittest.mock import ANY

import pytest

from intricacy_web.participation.codes import outside_id_hash
from intricacy_web.participation.models import Trial
from intricacy_web.studies.models import Study
from tests.factories import make_study, make_visit
from tests.web.participation.person import Person

EXIT = "https://recruiter.example/{}?who={{id}}"


@pytest.fixture
def study():
    outcomes = ["completed", "screened_out", "no_consent", "failed_attention"]
    return make_study(
        images=3,
        id_parameter="PID",
        completion_code="C0FFEE",
        attention_checks=1,
        attention_failures_allowed=0,
        **{f"exit_{outcome}": EXIT.format(outcome) for outcome in outcomes},
    )


def exit_to(outcome, who="42", code=""):
    url = EXIT.format(outcome).format(id=who)
    return {
        "url": url,
        "completion_code": code,
        "advice": "go_back",
        "send_on": False,
        "receipt": ANY,
    }


def test_the_code_and_exit_are_in_no_reply_until_the_server_holds_everything(study):
    person = Person(study)
    replies = [
        person.client.get(study.participant_path, {"PID": "a&b=c/é"}),
        person.start(outside_id="a&b=c/é"),
        person.reach_trials().post("exit"),
        person.post("steps/trials"),
        person.rate_all().post("steps/trials"),
        person.post("resume"),
        person.post("exit"),
    ]
    assert not any(b"C0FFEE" in each.content or b".example" in each.content for each in replies)

    reply = person.finish().post("exit", outside_id="other")
    assert reply.json() == exit_to("completed", "a%26b%3Dc%2F%C3%A9", "C0FFEE")


def test_the_exit_without_consent_records_nothing(study):
    reply = Person(study).post("decline", outside_id="42")
    assert reply.json() | {"receipt": ""} == exit_to("no_consent")
    assert not study.visits.exists()


def test_the_exit_after_screening_takes_only_the_visits_own_id(study):
    person = Person(study)
    person.start(outside_id="42")
    person.post("steps/screening", answers=[""] * 6)
    assert person.post("exit", outside_id="42").json() == exit_to("screened_out")
    assert person.post("exit", outside_id="43").json()["url"] == ""


def test_the_exit_after_failed_attention_checks(study):
    person = Person(study).reach_trials(outside_id="42")
    person.rate(Trial.objects.get(kind="attention").position, 50)
    assert person.finish().post("exit").json() == exit_to("failed_attention")


@pytest.mark.parametrize("ending", ["resume", "withdraw", "steps/screening"])
def test_an_outside_id_gives_one_visit_and_no_way_into_it(study, ending):
    person, other = Person(study), Person(study)
    person.start(outside_id="42")
    person.post(ending, answers=[""] * 6)

    assert other.start(outside_id="42").json()["reason"] == "taken_part"

    page = other.client.get(study.participant_path, {"PID": "42"})
    assert page.context["config"]["earlier"] is None
    assert other.post("resume").status_code == 404
    assert study.visits.count() == 1


@pytest.mark.parametrize("ending", ["resume", "withdraw"])
def test_letter_case_makes_no_second_person(study, ending):
    person = Person(study)
    person.start(outside_id="aBcÉ")
    person.post(ending)
    for spelling in ["abcé", "ABCÉ", "AbCé"]:
        assert Person(study).start(outside_id=spelling).json()["reason"] == "taken_part"


@pytest.mark.parametrize(
    ("stored", "is_erased", "arriving"),
    [("aBc", True, "aBc"), ("ABC", True, "abc"), ("abc", True, "aBC"), ("aBc", False, "ABC")],
)
def test_an_id_that_was_hashed_as_it_was_spelt_still_matches(study, stored, is_erased, arriving):
    hashed = outside_id_hash(study.code, stored)
    make_visit(study, outside_id="" if is_erased else stored, outside_id_hash=hashed)
    assert Person(study).start(outside_id=arriving).json()["reason"] == "taken_part"


def test_a_link_without_a_usable_id_is_refused(study, client):
    placeholders = ["PARTICIPANT_ID", "participant_id", "PID", "[id]", "<ID>", "undefined"]
    for outside_id in [
        "",
        " ",
        "{{%PROLIFIC_PID%}}",
        "%SURVEY_CODE%",
        "a\0b",
        "x" * 201,
        *placeholders,
    ]:
        page = client.get(study.participant_path, {"PID": outside_id})
        assert page.context["config"]["refusal"] == "missing_id"
        assert Person(study).start(outside_id=outside_id).status_code == 400
    assert not study.visits.exists()


def test_an_id_that_the_study_did_not_ask_for_is_not_kept():
    person = Person(make_study(images=3))
    person.start(outside_id="42")
    assert person.visit.outside_id == person.visit.outside_id_hash == ""


@pytest.mark.parametrize("state", ["open", "closed"])
def test_someone_elses_link_does_not_offer_the_visit_in_the_cookie(study, client, state):
    person = Person(study)
    person.start(outside_id="42")
    Study.objects.update(state=state)
    client.cookies["visit"] = person.code
    own, others = (client.get(study.participant_path, {"PID": who}) for who in ("42", "43"))
    assert person.code in own.text
    assert person.code not in others.text
    assert client.get(study.participant_path).context["config"]["earlier"]["offer"] == ""
