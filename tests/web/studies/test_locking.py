from datetime import timedelta

import pytest
from django.db.models import ProtectedError
from django.utils import timezone

from intricacy_web.participation.models import Trial, Visit
from intricacy_web.results.models import Import
from intricacy_web.studies import editing
from intricacy_web.studies.deleting import delete_study
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images import editing as stimuli
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.images.plates import add_plate, remove_plate
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import SETTINGS
from tests.factories import make_researcher, make_stimulus, make_visit
from tests.web.studies.support import draft, image_file, names, page_of, start_visit, stored_files

LOCKED = {
    "language": "it",
    "instructions": "Other.",
    "question": "How beautiful?",
    "low_label": "Ugly",
    "high_label": "Lovely",
    "ask_closing_questions": False,
    "closing_questions": "Why?",
    "screening": "off",
    "pass_mark": 5,
    "practice_trials": 1,
    "max_side": 64,
    "devices": "phones",
    "min_scale": 0.9,
    "blank_ms": 500,
    "show_number": True,
    "hide_thumb": True,
    "repeat_trials": 1,
    "attention_checks": 1,
    "attention_failures_allowed": 0,
    "images_per_participant": 3,
}
FREE = {
    "consent_text": "A new telephone number.",
    "recruiter": "other",
    "id_parameter": "who",
    "completion_code": "DONE",
    "exit_completed": "https://panel.example/1",
    "exit_screened_out": "https://panel.example/2",
    "exit_no_consent": "https://panel.example/3",
    "exit_failed_attention": "https://panel.example/4",
    "exit_unsuitable_device": "https://panel.example/5",
    "exit_no_place": "https://panel.example/6",
    "participant_quota": 30,
    "target_ratings": 20,
    "resume_hours": 2,
    "reservation_minutes": 5,
    "estimator": "p913",
    "outlier_sd": 3,
    "model_kind": "ridge",
    "seed": 1,
}


@pytest.fixture
def study(researcher):
    return draft(researcher, images=4, state="paused")


def test_a_rating_locks_the_design_and_nothing_else(study):
    assert LOCKED.keys() | FREE.keys() == set(SETTINGS)
    make_visit(study, [10])
    for name, value in LOCKED.items():
        with pytest.raises(ConflictError, match="Duplicate"):
            editing.change_settings(study, {name: value, "name": "Renamed"})
        assert Study.objects.filter(name="Scenes").exclude(**{name: value}).exists()
    unchanged = {name: getattr(study, name) for name in LOCKED}
    editing.change_settings(study, FREE | unchanged)
    assert Study.objects.filter(**FREE).exists()


@pytest.mark.parametrize("lower", [0.39, None])
def test_a_study_with_ratings_can_admit_smaller_windows(study, signed_in, lower):
    make_stimulus(study, "portrait.png", 8, 768, 1024)
    Study.objects.update(min_scale=0.5, state="open")
    make_visit(study, [10])
    start_visit(study)
    assert "empty to admit them" in signed_in.get(page_of(study, "setup")).text
    assert (
        not signed_in.get(page_of(study, "settings")).context["form"].fields["min_scale"].disabled
    )

    editing.change_settings(study, {"min_scale": lower})
    assert "too large for many" not in signed_in.get(page_of(study, "setup")).text
    assert study.visits.count() == 2
    with pytest.raises(ConflictError, match="has ratings"):
        editing.change_settings(study, {"min_scale": 0.5})


def test_a_rating_locks_images_and_plates(study):
    plate = add_plate(study, image_file("plate.png", 50), "12")
    make_visit(study, [10])
    unrated, before = study.stimuli.filter(name="003.png"), stored_files()
    for change in [
        lambda: add_images(study, [image_file("new.png", 51)]),
        lambda: stimuli.remove_images(study, unrated),
        lambda: stimuli.move_images(study, unrated, True),
        lambda: stimuli.set_practice_aside(study),
        lambda: add_plate(study, image_file("plate.png", 52), "8"),
        lambda: remove_plate(study, plate),
    ]:
        with pytest.raises(ConflictError, match="has ratings"):
            change()
    assert stored_files() == before


@pytest.mark.parametrize(
    "fields",
    [
        {"is_excluded": True},
        {"status": "under_way"},
        {"status": "failed_attention"},
    ],
)
def test_a_rating_that_is_not_scored_locks_too(study, fields):
    make_visit(study, [10], **fields)
    assert "has ratings" in lock_reason(study)


def test_imported_mean_scores_lock(study):
    Import.objects.create(study=study, kind="scores", participants=0, images=4, values=4)
    assert "has imported data" in lock_reason(study)


def test_removing_an_image_takes_only_the_previews_that_use_it(study, committing):
    make_visit(study, [1, 2, 3, 4], kind="preview")
    other = make_visit(study, [1], kind="preview")
    with committing():
        stimuli.remove_images(study, study.stimuli.filter(name="003.png"))
    assert list(study.visits.all()) == [other]
    assert (len(names(study)), len(stored_files())) == (3, 9)


def test_someone_who_has_started_holds_the_design_until_their_visit_is_ended(study):
    start_visit(study)
    screened_out = make_visit(study, status="screened_out")
    with pytest.raises(ConflictError, match="1 person has started"):
        editing.change_settings(study, {"question": "How beautiful?"})
    editing.end_unrated_visits(study)
    editing.change_settings(study, {"question": "How beautiful?"})
    assert list(study.visits.all()) == [screened_out]


def test_ending_visits_spares_those_with_a_rating_and_needs_a_pause(study):
    rated = start_visit(study)
    rated.trials.filter(position=1).update(rating=0)
    editing.end_unrated_visits(study)
    assert rated.trials.count() == 4
    Study.objects.update(state="open")
    with pytest.raises(ConflictError, match="Pause"):
        editing.end_unrated_visits(study)


def test_an_expired_visit_cannot_be_revived_into_a_new_design(study):
    start_visit(study, last_seen_at=timezone.now() - timedelta(hours=25))
    editing.change_settings(study, {"blank_ms": 200})
    assert not Visit.objects.exists()


def test_a_real_study_with_ratings_cannot_be_deleted(study, signed_in):
    make_visit(study, [10, 20])
    assert "cannot be deleted" in signed_in.post(page_of(study, "delete")).text
    for deletion in [Study.objects.all(), study.stimuli.all(), study.visits.all()]:
        with pytest.raises(ProtectedError):
            deletion.delete()
    assert Trial.objects.count() == 2


def test_deleting_every_account_deletes_no_rating(study, researcher):
    make_visit(study, [10, 20])
    type(researcher).objects.all().delete()
    assert Trial.objects.count() == 2


def test_deleting_a_simulated_study_names_its_ratings_first(signed_in, researcher, committing):
    study = draft(researcher, images=3, is_simulated=True)
    make_visit(study, [10, 20])
    assert "2 simulated ratings" in signed_in.get(page_of(study, "delete")).text
    with committing():
        signed_in.post(page_of(study, "delete"))
    assert not Study.objects.exists()
    assert not stored_files()


def test_a_duplicate_has_the_design_and_none_of_the_data(study):
    add_plate(study, image_file("plate.png", 50), "12")
    editing.change_settings(study, LOCKED | FREE)
    make_visit(study, [10])
    colleague = make_researcher()
    twin = editing.duplicate_study(study, colleague, is_simulated=False)
    assert Study.objects.filter(pk=twin.pk, state="draft", name="Scenes (copy)", **LOCKED).exists()
    assert (twin.completion_code, twin.exit_completed) == ("", "")
    assert twin.code != study.code
    assert (names(twin), twin.plates.get().answer) == (names(study), "12")
    assert twin.memberships.get().user == colleague
    assert not lock_reason(twin)


def test_shared_files_go_with_the_last_study_that_uses_them(study, researcher, committing):
    add_plate(study, image_file("plate.png", 50), "12")
    twin, files = editing.duplicate_study(study, researcher, False), stored_files()
    with committing():
        delete_study(study)
    assert stored_files() == files
    with committing():
        delete_study(twin)
    assert not stored_files()
