import itertools

import pytest

from intricacy_web.results.exclusions import set_excluded
from intricacy_web.studies.editing import change_settings, create_study
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.editing import remove_images
from intricacy_web.studies.lifecycle.checklist import obstacles
from intricacy_web.studies.lifecycle.states import change_state, why_closed
from intricacy_web.studies.models import Study
from tests.factories import make_visit
from tests.web.studies.support import draft, names, page_of

MOVES = {"draft open", "open paused", "open closed", "paused open", "paused closed", "closed open"}


def test_a_new_study_follows_the_paper(signed_in, researcher):
    response = signed_in.post("/admin/study/new/", {"name": "Scenes"})
    study = Study.objects.get(memberships__user=researcher, memberships__role=3)
    assert response.url == page_of(study, "setup")
    assert (study.state, study.is_simulated) == ("draft", False)
    assert (study.screening, study.pass_mark, study.practice_trials) == ("generated", None, 7)
    assert (study.images_per_participant, study.outlier_sd, study.model_kind) == (None, 2, "pso")
    assert [item.key for item in obstacles(study)] == ["images", "practice", "consent"]


@pytest.mark.parametrize(("old", "new"), list(itertools.permutations(Study.State.values, 2)))
def test_which_moves_are_allowed(old, new):
    study = draft(images=3, state=old)
    if f"{old} {new}" in MOVES:
        change_state(study, new)
        change_state(study, new)
        assert Study.objects.get().state == new
    else:
        with pytest.raises(ConflictError):
            change_state(study, new)
        assert Study.objects.get().state == old


@pytest.mark.parametrize(
    ("given", "reason"),
    [
        ({"images": 2}, "At least 3 images"),
        ({"images_per_participant": 4}, "only 3"),
        ({"repeat_trials": 4}, "repeated"),
        ({"practice_trials": 1}, "practice"),
        ({"consent_text": " "}, "consent text"),
        ({"screening": "uploaded"}, "there are none"),
        ({"pass_mark": 7}, "pass mark"),
        ({"recruiter": "prolific"}, "to be paid"),
    ],
)
def test_what_keeps_a_draft_from_opening(given, reason):
    with pytest.raises(ConflictError, match=reason):
        change_state(draft(**{"images": 3} | given), "open")


def test_a_simulated_study_needs_no_consent_text(researcher):
    study = create_study(researcher, name="Try", is_simulated=True)
    assert [item.key for item in obstacles(study)] == ["images", "practice"]


@pytest.mark.parametrize("quota", ["participant_quota", "target_ratings"])
def test_a_full_study_reopens_only_with_a_higher_quota(quota):
    study = draft(images=3, state="closed", **{quota: 2})
    for fields in [{}, {}, {"kind": "preview"}, {"is_excluded": True}]:
        make_visit(study, [1, 2, 3], **fields)
    with pytest.raises(ConflictError, match=Study._meta.get_field(quota).verbose_name):
        change_state(study, "open")
    change_settings(study, {quota: 3})
    change_state(study, "open")


@pytest.mark.parametrize(
    ("limit", "reason", "other"),
    [
        ("participant_quota", "participants wanted had finished", "per image"),
        ("target_ratings", "every image had the ratings wanted", "participants wanted"),
    ],
)
def test_a_study_says_why_it_closed(signed_in, researcher, limit, reason, other):
    study = draft(researcher, images=3, state="open")
    make_visit(study, [1, 2, 3])
    change_settings(study, {limit: 1})
    assert reason in signed_in.get(page_of(study, "setup")).text
    assert other not in why_closed(study)

    change_settings(study, {limit: 2})
    assert why_closed(study).endswith(f"{reason}. It has room again.")
    change_state(study, "open")
    change_state(study, "closed")
    assert why_closed(study) == ""


def test_the_target_is_for_every_image():
    study = draft(images=3, state="closed", target_ratings=1)
    make_visit(study, [1, 2])
    make_visit(study, [1, 2])
    change_state(study, "open")
    assert study.state == "open"


def test_an_open_study_stays_fit_to_be_open():
    study = draft(images=3, state="open")
    with pytest.raises(ConflictError, match="pause it first"):
        remove_images(study, study.stimuli.filter(name="000.png"))
    with pytest.raises(ConflictError, match="pause it first"):
        change_settings(study, {"consent_text": ""})
    study.refresh_from_db()
    assert (len(names(study)), study.consent_text) == (3, "Ours.")


def test_the_setup_pages_buttons_lead_to_a_link(signed_in, researcher, settings):
    settings.PUBLIC_URL = "https://lab.example"
    study = draft(researcher, images=10, practice_trials=7, consent_text="")

    def press(action, **data):
        return signed_in.post(page_of(study, "act"), {"action": action} | data, follow=True).text

    assert "cannot open yet" in press("open")
    press("set_practice_aside")
    press("set_practice_aside")
    assert len(names(study, is_practice=True)) == 7
    refused = signed_in.post(page_of(study, "setup"), {"text": "x" * 20_001}).text
    assert "at most 20000" in refused
    assert "x" * 20_001 in refused
    signed_in.post(page_of(study, "setup"), {"text": "We are the lab."})
    assert f'value="https://lab.example/s/{study.code}/"' in press("open")


def test_a_quota_closes_the_study_however_it_is_reached(researcher):
    study = draft(images=3, state="open")
    make_visit(study, [1, 2, 3])
    excluded = make_visit(study, [1, 2, 3], is_excluded=True)
    change_settings(study, {"participant_quota": 1})
    assert Study.objects.get().state == "closed"

    change_settings(study, {"participant_quota": 2})
    change_state(study, "open")
    set_excluded(study, [excluded.pk], False, "A mistake", researcher)
    assert Study.objects.get().state == "closed"
