"""Previews and test runs count for nothing, and last only while their maker may see the study."""

import re
from datetime import timedelta

import pytest
from django.contrib.auth.models import User
from django.test import Client
from django.utils import timezone

from intricacy_web.studies.editing import allow_test_runs
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.lifecycle.states import change_state
from intricacy_web.studies.models import Study
from tests.factories import make_researcher
from tests.web.participation.person import Person
from tests.web.participation.services import SONA, config_for, study_on
from tests.web.studies.support import page_of


def ticket_from(client, study):
    return client.get(f"{study.participant_path}preview/").context["config"]["preview_ticket"]


def test_a_preview_counts_for_nothing_and_is_not_sent_on(signed_in, researcher):
    study = study_on("sona", researcher, participant_quota=1)
    version = study.data_version
    person = Person(study).reach_trials(preview_ticket=ticket_from(signed_in, study)).finish()
    study.refresh_from_db()
    assert study.visits.get().status == "finished"
    assert (study.state, study.data_version, study.visits.usable().count()) == ("open", version, 0)
    assert not person.post("exit").json()["send_on"]


@pytest.mark.parametrize(
    "remove",
    [
        lambda study: study.memberships.all().delete(),
        lambda _: User.objects.update(is_active=False),
    ],
    ids=["removed", "deactivated"],
)
def test_a_preview_ends_with_its_members_access(signed_in, researcher, remove):
    study = study_on("none", researcher, state="draft")
    ticket = ticket_from(signed_in, study)
    person = Person(study)
    person.start(preview_ticket=ticket)
    paths = ["trials/1/image", "plates/1", "state"]
    assert [person.get(path).status_code for path in paths] == [200] * 3

    remove(study)

    assert [person.get(path).status_code for path in paths] == [404] * 3
    assert Person(study).start(preview_ticket=ticket).json()["reason"] == "stale_page"


@pytest.mark.parametrize("state", Study.State.values)
def test_a_members_test_run_goes_all_the_way_and_leaves_no_data(signed_in, researcher, state):
    study = study_on("sona", researcher, state=state, participant_quota=1)
    for _ in range(2):
        config = config_for(signed_in, study, "4711")
        assert (config["refusal"], config["may_be_real"]) == (None, state == "open")
        person = Person(study).reach_trials(preview_ticket=config["test_ticket"], outside_id="4711")
        assert lock_reason(study) == ""
        way_out = person.finish().post("exit").json()
        assert (way_out["url"], way_out["send_on"]) == (SONA + "4711", True)

    assert (lock_reason(study), study.visits.counted().count()) == ("", 0)
    Study.objects.update(state="open")
    assert Person(study).start(outside_id="4711").status_code == 200


def test_a_test_run_shows_a_link_that_lacks_its_id(signed_in, researcher):
    study = study_on("sona", researcher, state="draft")
    assert config_for(signed_in, study, "%SURVEY_CODE%")["refusal"] == "missing_id"


def test_another_researcher_is_a_participant_like_any_other(client):
    client.force_login(make_researcher())
    assert config_for(client, study_on("sona"), "4711")["test_ticket"] == ""


@pytest.mark.parametrize(
    "end",
    [
        lambda study: change_state(study, "open"),
        lambda _: Study.objects.update(test_runs_until=timezone.now() - timedelta(seconds=1)),
    ],
    ids=["opened", "run out"],
)
def test_a_draft_takes_test_runs_from_any_browser_for_a_while(end):
    study = study_on("sona", state="draft")
    assert config_for(Client(), study, "4711")["refusal"] == "not_open"
    allow_test_runs(study)
    ticket = config_for(Client(), study, "4711")["test_ticket"]
    person = Person(study)
    assert person.start(preview_ticket=ticket, outside_id="4711").json()["is_preview"]

    end(study)

    assert config_for(Client(), study, "4711")["test_ticket"] == ""
    assert Person(study).start(preview_ticket=ticket, outside_id="4711").status_code == 409
    assert person.get("trials/1/image").status_code == 404


def test_no_participant_of_a_paused_study_is_taken_for_a_test():
    with pytest.raises(ConflictError):
        allow_test_runs(study_on("sona", state="paused"))


def test_setups_made_up_id_makes_no_real_data_once_the_sign_in_has_ended(signed_in, researcher):
    study = study_on("prolific", researcher)
    made_up = re.search(r"PROLIFIC_PID=([\w-]+)", signed_in.get(page_of(study, "setup")).text)[1]
    config = config_for(signed_in, study, made_up)
    assert (config["refusal"], config["may_be_real"]) == (None, False)
    assert config_for(Client(), study, made_up)["refusal"] == "missing_id"
