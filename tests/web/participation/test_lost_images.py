"""Images that will not load."""

import csv
import io
from pathlib import Path
from unittest import mock

import numpy as np
from django.core.files.storage import FileSystemStorage, default_storage
from django.urls import reverse
from PIL import Image

from intricacy.images import fingerprint
from intricacy_web.studies.images import reading
from intricacy_web.studies.lifecycle.states import limits_reached
from intricacy_web.studies.models import Stimulus
from tests.factories import make_study
from tests.pictures import picture
from tests.web.participation.person import Person


def fail(person, position, times=8):
    return [person.post(f"trials/{position}/failure").json()["may_go_on"] for _ in range(times)]


def lose(person, *positions):
    for trial in person.visit.trials.filter(position__in=positions):
        default_storage.delete(trial.stimulus.image.name)
        default_storage.delete(trial.stimulus.original.name)


def skip_first(person):
    """Finish without the first image, and return it."""
    lose(person, 1)
    assert not fail(person, 1)[-1]
    for position in person.state["unrated"]:
        person.rate(position)
    person.post("steps/trials")
    person.post("steps/questions", answers=[""] * len(person.state["questions"]))
    assert person.visit.status == "finished"
    return person.visit.trials.get(position=1).stimulus


def remakeable():
    person = Person(make_study(images=1)).reach_trials()
    shown = pixels_of(person.get("trials/1/image").content)
    person.study.stimuli.update(fingerprint=fingerprint(shown))
    return person, person.study.stimuli.get(), shown


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def test_the_eighth_failure_leaves_out_the_image_that_is_waited_for():
    person = Person(make_study(images=3)).reach_trials()
    lose(person, 2)
    assert all(fail(person, 2))  # it is only being loaded ahead
    person.rate(1)

    assert fail(person, 2) == [True] * 7 + [False]

    assert person.state["unrated"] == [3]
    person.rate(3)
    assert person.post("steps/trials").json()["step"] == "questions"


def test_nobody_finishes_without_nine_tenths_of_their_trials():
    person = Person(make_study(images=20)).reach_trials()
    lose(person, 1, 2, 3)
    assert [fail(person, position)[-1] for position in (1, 2, 3)] == [False, False, True]
    assert person.state["unrated"] == list(range(3, 21))


def test_an_attention_check_is_never_left_out():
    person = Person(make_study(images=1, attention_checks=1)).reach_trials()
    person.rate(1)
    assert all(fail(person, 2))


def test_an_outage_of_the_storage_leaves_out_nothing():
    person = Person(make_study(images=3)).reach_trials()
    lose(person, 1)
    with mock.patch.object(FileSystemStorage, "exists", return_value=False):
        assert all(fail(person, 1))


def test_a_lost_file_is_made_again_only_with_the_same_pixels():
    person = Person(make_study(images=1)).reach_trials()
    stimulus = person.study.stimuli.get()
    shown = pixels_of(person.get("trials/1/image").content)
    default_storage.delete(stimulus.image.name)

    person.study.stimuli.update(fingerprint="of other pixels")
    reply = person.get("trials/1/image")
    assert (reply.status_code, "reason" in reply.json()) == (503, False)

    person.study.stimuli.update(fingerprint=fingerprint(shown))
    assert np.array_equal(pixels_of(person.get("trials/1/image").content), shown)
    assert default_storage.exists(person.study.stimuli.get().image.name)


def test_a_slow_line_leaves_out_no_image_that_the_server_has():
    person = Person(make_study(images=3)).reach_trials()
    assert all(fail(person, 1, times=12))
    assert person.state["unrated"] == [1, 2, 3]


def test_a_repeat_is_left_out_with_its_first_showing():
    person = Person(make_study(images=3, repeat_trials=3)).reach_trials()
    lost = skip_first(person)
    assert list(lost.trials.values_list("rating", flat=True)) == [None, None]


def test_a_skipped_trial_meets_the_target_only_while_its_image_is_lost():
    study = make_study(images=3, target_ratings=1)
    lost = skip_first(Person(study).reach_trials())
    assert limits_reached(study)
    Path(lost.image.path).write_bytes(picture(1))
    assert not limits_reached(study)


def test_an_image_that_is_back_goes_to_the_next_person():
    study = make_study(images=6, target_ratings=1, images_per_participant=3)
    lost = skip_first(Person(study).reach_trials())
    Person(study).reach_trials()
    assert Person(study).start().json()["reason"] == "full"
    Path(lost.image.path).write_bytes(picture(1))
    assert Person(study).reach_trials().visit.trials.filter(stimulus=lost).exists()


def test_the_researcher_sees_what_was_skipped(researcher, signed_in):
    person = Person(make_study(researcher, images=3)).reach_trials()
    fail(person, 2, times=1)
    lost, study = skip_first(person), person.study

    dashboard = signed_in.get(reverse("results:dashboard", args=[study.pk])).text
    assert f"{lost.name}, for 1 participant, of whom 1 skipped it" in dashboard
    assert dashboard.count("skipped it") == 1
    page = signed_in.get(reverse("results:participant", args=[study.pk, person.visit.pk])).text
    assert "the file was lost</th><td>1<" in page
    export = signed_in.get(f"/api/studies/{study.pk}/exports/participants.csv").getvalue()
    [row] = csv.DictReader(export.decode("utf-8-sig").splitlines())
    assert [row["images_rated"], row["images_skipped"], row["load_failures"]] == ["2", "1", "2"]


def test_a_damaged_file_is_made_again_when_a_browser_fails_to_show_it():
    person, stimulus, shown = remakeable()
    file = Path(stimulus.image.path)
    file.write_bytes(file.read_bytes()[:-200])
    assert all(fail(person, 1))
    assert np.array_equal(pixels_of(person.get("trials/1/image").content), shown)


def test_two_requests_that_make_a_file_again_leave_one_file(monkeypatch):
    _, stimulus, shown = remakeable()
    folder = Path(stimulus.image.path).parent
    default_storage.delete(stimulus.image.name)
    before = set(folder.iterdir())
    read = reading.read_file

    def let_the_other_overtake(name):
        if name == stimulus.original.name:
            monkeypatch.setattr(reading, "read_file", read)
            reading.stimulus_png(Stimulus.objects.get())
        return read(name)

    monkeypatch.setattr(reading, "read_file", let_the_other_overtake)
    assert np.array_equal(pixels_of(reading.stimulus_png(stimulus)), shown)
    assert set(folder.iterdir()) - before == {Path(Stimulus.objects.get().image.path)}


def test_a_lost_file_is_shown_even_if_the_disk_is_full():
    person, stimulus, shown = remakeable()
    default_storage.delete(stimulus.image.name)
    with mock.patch.object(FileSystemStorage, "_save", side_effect=OSError):
        assert np.array_equal(pixels_of(person.get("trials/1/image").content), shown)
