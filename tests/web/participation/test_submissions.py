import pytest
from django.urls import reverse

from intricacy_web.participation.previews import preview_ticket
from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.models import Role
from tests.web.participation.person import Person
from tests.web.participation.services import fail_checks, study_on


@pytest.fixture
def study(researcher):
    study = study_on("prolific", researcher, attention_checks=2, attention_failures_allowed=0)
    for who, failures in [("done", 0), ("excluded", 0), ("slipped", 1), ("failed", 2)]:
        fail_checks(Person(study).reach_trials(outside_id=who), failures).finish()
    study.visits.filter(outside_id="excluded").update(is_excluded=True)
    for who, ending in [("busy", "resume"), ("out", "steps/screening"), ("gone", "withdraw")]:
        person = Person(study)
        person.start(outside_id=who)
        person.post(ending, answers=[""] * 6)
    ticket = preview_ticket(study, researcher, is_test_run=True)
    Person(study).reach_trials(outside_id="tester", preview_ticket=ticket).finish()
    return study


def page_of(study):
    return reverse("submissions:index", args=[study.pk])


def lists_in(page, part="ids"):
    return {
        heading: {each.standing.heading: getattr(each, part) for each in lists}
        for heading, lists in page.context["sections"]
    }


def test_everyone_who_is_owed_approval_is_listed_even_after_a_change_of_service(signed_in, study):
    expected = {
        "Finished": ["done", "excluded", "slipped"],
        "Failed the attention checks": ["failed"],
        "Under way": ["busy"],
    }
    assert lists_in(signed_in.get(page_of(study))) == {"From Prolific": expected}
    study.visits.filter(outside_id="busy").update(status="withdrawn", outside_id="")
    change_settings(study, {"recruiter": "none"})
    assert (
        lists_in(signed_in.get(page_of(study)))["From Prolific"]["Finished"] == expected["Finished"]
    )


def test_a_pasted_list_is_sorted_by_what_each_person_is_owed(signed_in, study):
    ids = ["DONE", "slipped", "Out", "gone", "<b>nobody", "tester", "done"]
    export = "Submission id,Participant id,Status\r\n" + "".join(f's,{x},"A, B"\r\n' for x in ids)
    for pasted in ["\r\n".join(ids), ", ".join(ids), export, export.replace(",", "\t")]:
        page = signed_in.post(page_of(study), {"pasted": pasted, "bonus": "1.5"})
        assert lists_in(page) == {
            "In your list": {
                "Finished": ["DONE", "slipped"],
                "Screened out": ["Out"],
                "Withdrew": ["gone"],
                "Not in the data": ["<b>nobody", "tester"],
            },
            "Not in your list": {"Finished": ["excluded"]},
        }
    assert "<b>nobody" not in page.text
    bonuses = lists_in(page, "bonuses")["In your list"]
    assert (bonuses["Screened out"], bonuses["Not in the data"]) == (["Out,1.50"], [])


def test_the_lists_are_for_editors_and_a_bad_one_is_refused(signed_in, researcher):
    study = study_on("prolific", researcher)
    for pasted, reason in [(" , ", "no ID"), (" ".join(map(str, range(20_001))), "At most")]:
        assert reason in signed_in.post(page_of(study), {"pasted": pasted}).text
    study.memberships.update(role=Role.VIEWER)
    assert signed_in.get(page_of(study)).status_code == 403
