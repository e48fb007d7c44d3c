"""Images that will not load."""

import io
from unittest import mock

import numpy as np
from django.core.files.storage import FileSystemStorage, default_storage
from PIL import Image

from intricacy.images import fingerprint
from tests.factories import make_study
from tests.web.participation.person import Person


def fail(person, position, times=8):
    return [person.post(f"trials/{position}/failure").json()["may_go_on"] for _ in range(times)]


def pixels_of(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def test_the_eighth_failure_leaves_out_the_image_that_is_waited_for():
    person = Person(make_study(images=3)).reach_trials()
    assert all(fail(person, 2))  # it is only being loaded ahead
    person.rate(1)

    assert fail(person, 2) == [True] * 7 + [False]

    assert person.state["unrated"] == [3]
    person.rate(3)
    assert person.post("steps/trials").json()["step"] == "questions"


def test_nobody_finishes_without_nine_tenths_of_their_trials():
    person = Person(make_study(images=20)).reach_trials()
    assert [fail(person, position)[-1] for position in (1, 2, 3)] == [False, False, True]
    assert person.state["unrated"] == list(range(3, 21))


def test_an_attention_check_is_never_left_out():
    person = Person(make_study(images=1, attention_checks=1)).reach_trials()
    person.rate(1)
    assert all(fail(person, 2))


def test_an_outage_of_the_storage_leaves_out_nothing():
    person = Person(make_study(images=3)).reach_trials()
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
    assert default_storage.exists(stimulus.image.name)
