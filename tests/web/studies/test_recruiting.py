import pytest
from django.core.exceptions import ValidationError

from intricacy_web.studies.editing import change_settings, duplicate_study
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.checklist import obstacles
from intricacy_web.studies.lifecycle.states import change_state
from intricacy_web.studies.recruiting import ISSUED, entry_link
from tests.web.studies.support import draft, page_of, start_visit

PROLIFIC = "https://app.prolific.com/submissions/complete?cc="
SONA = "https://school.sona-systems.com/webstudy_credit.aspx?experiment_id=12&credit_token=ab34"


def test_prolific_needs_only_its_codes(rf):
    study = draft()
    codes = {"completion_code": "C1DONE", "exit_screened_out": "C2OUT"}
    change_settings(study, {"recruiter": "prolific"} | codes)
    study.refresh_from_db()
    assert study.exit_completed == PROLIFIC + "C1DONE"
    assert study.exit_screened_out == PROLIFIC + "C2OUT"
    assert entry_link(rf.get("/"), study).endswith("/?PROLIFIC_PID={{%PROLIFIC_PID%}}")


def test_sonas_address_is_pasted_as_sona_gives_it(rf):
    study = draft()
    change_settings(study, {"recruiter": "sona", "exit_completed": SONA + "&survey_code=XXXX"})
    study.refresh_from_db()
    assert study.exit_completed == SONA + "&survey_code={id}"
    assert entry_link(rf.get("/"), study).endswith("/?survey_code=%SURVEY_CODE%")


def test_going_back_to_a_plain_link_asks_for_no_id():
    study = draft(recruiter="prolific", id_parameter="PROLIFIC_PID")
    change_settings(study, {"recruiter": "none"})
    assert study.id_parameter == ""


@pytest.mark.parametrize(
    ("address", "given", "reason"),
    [
        ("javascript:alert(1)", {}, "whole web address"),
        ("panel.example/done", {}, "whole web address"),
        ("https://panel.example/a\nb", {}, "whole web address"),
        ("https://{id}.example/", {"id_parameter": "id"}, "host"),
        ("https://panel.example@other.example/", {}, "host"),
        ("https://panel.example/?p={pid}", {"id_parameter": "id"}, "only placeholder"),
        ("https://panel.example/?p={id}", {}, "name of the ID"),
        (PROLIFIC, {"recruiter": "prolific"}, "the code"),
        (PROLIFIC + "OLD", {"recruiter": "prolific", "completion_code": "NEW"}, "different code"),
        (SONA, {"recruiter": "sona"}, "survey_code"),
    ],
)
def test_an_exit_that_cannot_work_is_refused(address, given, reason):
    with pytest.raises(ValidationError) as refusal:
        change_settings(draft(), {"exit_completed": address} | given)
    assert reason in refusal.value.message_dict["exit_completed"][0]


CREDIT = SONA + "&survey_code={id}"


def changed(*steps, **settings):
    study = draft(images=3, **settings)
    for step in steps:
        change_settings(study, step)
    study.refresh_from_db()
    return study


def issued(study):
    return {name: getattr(study, name) for name in ISSUED if getattr(study, name)}


@pytest.mark.parametrize("field", ["completion_code", "exit_completed"])
@pytest.mark.parametrize(
    "pasted", ["C1-DONE", PROLIFIC + "C1-DONE", " app.prolific.co/submissions/complete?cc=C1-DONE "]
)
def test_prolifics_code_or_address_goes_in_either_field_and_can_be_changed(field, pasted):
    study = changed({"recruiter": "prolific", "completion_code": "OLD"}, {field: pasted})
    assert issued(study) == {"completion_code": "C1-DONE", "exit_completed": PROLIFIC + "C1-DONE"}


def test_a_script_can_change_the_code_and_send_the_rest_back_as_it_read_it():
    study = changed({"recruiter": "prolific", "completion_code": "OLD"})
    change_settings(study, issued(study) | {"completion_code": "NEW"})
    assert study.exit_completed == PROLIFIC + "NEW"
    change_settings(study, {"completion_code": ""})
    assert issued(study) == {}


def test_an_address_of_the_researchers_own_outlasts_a_change_of_code():
    own = {"exit_completed": "https://survey.example/?p={id}", "completion_code": "OLD"}
    study = changed({"recruiter": "prolific"} | own, {"completion_code": "NEW"})
    assert issued(study) == own | {"completion_code": "NEW"}


@pytest.mark.parametrize(
    ("recruiter", "pasted"),
    [
        ("prolific", "two words"),
        ("prolific", PROLIFIC),
        ("prolific", CREDIT),
        ("sona", PROLIFIC + "C1"),
        ("sona", SONA),
        ("none", PROLIFIC + "C1"),
    ],
)
def test_a_bad_code_is_refused_at_the_field_that_holds_it(recruiter, pasted):
    with pytest.raises(ValidationError) as refusal:
        changed({"recruiter": recruiter, "completion_code": pasted})
    assert list(refusal.value.message_dict) == ["completion_code"]


@pytest.mark.parametrize("path", ["webstudy_credit.aspx", "services/SonaAPI.svc/WebstudyCredit"])
def test_sonas_address_is_taken_from_the_code_field_too(path):
    pasted = SONA.replace("webstudy_credit.aspx", path) + "&survey_code=XXXX"
    study = changed({"recruiter": "sona", "completion_code": pasted})
    assert issued(study) == {"exit_completed": CREDIT}


@pytest.mark.parametrize("new", ["none", "other", "prolific", "sona"])
@pytest.mark.parametrize(
    "old",
    [
        {"recruiter": "sona", "exit_completed": CREDIT, "exit_no_consent": "https://uni.example/"},
        {"recruiter": "prolific", "completion_code": "C1", "exit_screened_out": "C2"},
    ],
    ids=["sona", "prolific"],
)
def test_a_change_of_service_leaves_nothing_of_the_old_one(old, new):
    study = changed(old, {"recruiter": new})
    assert bool(issued(study)) == (new == old["recruiter"])
    assert study.id_parameter == {"prolific": "PROLIFIC_PID", "sona": "survey_code"}.get(new, "")


def test_the_old_services_addresses_go_even_if_a_script_sends_them_back():
    study = changed({"recruiter": "sona", "exit_completed": CREDIT})
    change_settings(study, issued(study) | {"recruiter": "prolific", "completion_code": "C1"})
    assert study.exit_completed == PROLIFIC + "C1"


def test_the_code_may_be_given_before_the_service():
    study = changed({"completion_code": "C1"}, {"recruiter": "prolific"})
    assert study.exit_completed == PROLIFIC + "C1"


def test_the_service_stays_while_its_people_are_under_way():
    study = changed({"recruiter": "sona", "exit_completed": CREDIT})
    start_visit(study, recruiter="sona")
    with pytest.raises(ConflictError, match="People from SONA are under way"):
        change_settings(study, {"recruiter": "prolific"})


def test_a_code_that_anyone_can_see_is_not_the_one_that_pays():
    with pytest.raises(ValidationError, match="Anyone can see"):
        changed({"recruiter": "prolific", "completion_code": "C1", "exit_unsuitable_device": "C1"})
    with pytest.raises(ValidationError, match="Anyone can see"):
        changed({"recruiter": "prolific", "exit_screened_out": "C2", "exit_no_place": "C2"})


ON_PROLIFIC = {"recruiter": "prolific", "completion_code": "C1"}


@pytest.mark.parametrize(
    ("given", "lack"),
    [
        (ON_PROLIFIC, "custom screening"),
        (ON_PROLIFIC | {"exit_screened_out": "C2"}, None),
        (ON_PROLIFIC | {"screening": "off", "attention_checks": 1}, None),
        (ON_PROLIFIC | {"screening": "off", "attention_checks": 2}, "attention checks"),
        ({"recruiter": "sona", "completion_code": "C1"}, "completion URL"),
        ({"recruiter": "sona", "exit_completed": CREDIT, "attention_checks": 2}, None),
    ],
)
def test_a_study_opens_only_when_each_outcome_has_its_exit(given, lack):
    study = changed(given)
    if lack:
        with pytest.raises(ConflictError, match=lack):
            change_state(study, "open")
    else:
        assert obstacles(study) == []


def test_an_open_study_says_what_it_lacks_and_loses_nothing_more(signed_in, researcher):
    stored = ON_PROLIFIC | {"id_parameter": "PROLIFIC_PID", "exit_completed": PROLIFIC + "C1"}
    study = draft(researcher, images=3, state="open", **stored)
    page = signed_in.get(page_of(study, "setup")).text
    assert "It stays open, but it lacks something. People who fail the colour" in page
    change_settings(study, {"completion_code": "C9"})
    with pytest.raises(ConflictError, match="People who finish"):
        change_settings(study, {"completion_code": ""})


@pytest.mark.parametrize(("checks", "allowed"), [(1, 1), (2, 2), (2, 5)])
def test_checks_that_nobody_can_fail_are_refused_in_any_order(checks, allowed):
    steps = [{"attention_checks": checks}, {"attention_failures_allowed": allowed}]
    for order in (steps, steps[::-1]):
        with pytest.raises(ValidationError, match="Nobody could fail"):
            changed(*order)


def test_a_stored_study_with_such_checks_can_be_changed_and_duplicated(researcher):
    study = changed({"name": "Renamed"}, attention_checks=1, attention_failures_allowed=1)
    assert duplicate_study(study, researcher, False).failures_allowed == 0
