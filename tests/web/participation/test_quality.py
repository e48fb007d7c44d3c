import io

import pytest
from PIL import Image

from intricacy.scoring import score
from intricacy_web.participation.models import Trial
from intricacy_web.results import read
from tests.factories import make_study
from tests.web.participation.person import Person


def at_trials(images=3, **settings):
    return Person(make_study(images=images, screening="off", **settings)).reach_trials()


def test_a_repeat_comes_well_after_its_first_showing():
    trials = at_trials(images=12, repeat_trials=4).visit.trials
    first = dict(trials.filter(kind="main").values_list("stimulus", "position"))
    repeats = dict(trials.filter(kind="repeat").values_list("stimulus", "position"))
    assert (len(first), len(repeats)) == (12, 4)
    assert all(position - first[image] > 5 for image, position in repeats.items())


def test_there_are_no_more_repeats_than_images():
    kinds = at_trials(repeat_trials=9).visit.trials.order_by("position").values_list("kind")
    assert [kind for (kind,) in kinds] == ["main"] * 3 + ["repeat"] * 3


def test_no_reply_sets_an_attention_check_apart():
    person = at_trials(attention_checks=1)
    state = person.state
    del state["token"], state["receipt"]
    assert state == {
        "step": "trials",
        "status": "under_way",
        "trials": 4,
        "practice": 0,
        "unrated": [1, 2, 3, 4],
        "display_scale": 1,
    }
    images = [person.get(f"trials/{position}/image") for position in range(1, 5)]
    assert {Image.open(io.BytesIO(image.content)).format for image in images} == {"PNG"}
    assert len({(image["Content-Type"], *image.headers) for image in images}) == 1
    assert len({person.rate(position, 50).content for position in range(1, 5)}) == 1


@pytest.mark.parametrize(
    ("misses", "status"),
    [((10, 10, 10), "finished"), ((0, 0, 11), "finished"), ((0, 11, 100), "failed_attention")],
)
def test_it_takes_two_failed_checks_to_fail(misses, status):
    person = at_trials(attention_checks=3)
    for check, miss in zip(Trial.objects.filter(kind="attention"), misses, strict=True):
        person.rate(check.position, abs(check.expected - miss))
    assert person.finish().state["status"] == status
    assert person.study.visits.usable().exists() == (status == "finished")


def test_a_single_check_can_be_failed():
    person = at_trials(attention_checks=1)
    person.rate(Trial.objects.get(kind="attention").position, 50)
    assert person.finish().state["status"] == "failed_attention"


def test_only_first_showings_of_stimuli_enter_the_scores():
    person = at_trials(practice=2, repeat_trials=2, attention_checks=1).finish()
    scores = score(read.ratings(person.study))
    main = Trial.objects.filter(kind="main").values_list("stimulus__name", "rating")
    assert dict(zip(scores.images, scores.mean_rating, strict=True)) == dict(main)
