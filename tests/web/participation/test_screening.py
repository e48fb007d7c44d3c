import io
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.base import ContentFile
from django.db import connection
from django.urls import reverse
from PIL import Image

from tests.factories import make_study
from tests.pictures import picture
from tests.web.participation.person import Person


def started(study=None, **settings):
    person = Person(study or make_study(images=3, **settings))
    person.start()
    return person


def plates(person):
    return [person.get(f"plates/{number}") for number in range(1, person.state["plates"] + 1)]


def pixels(png):
    return Image.open(io.BytesIO(png)).tobytes()


def test_plates_differ_between_people_and_only_in_their_pictures():
    first = started()
    own, again, others = plates(first), plates(first), plates(started(first.study))
    assert [plate.content for plate in own] == [plate.content for plate in again]
    assert len({plate.content for plate in own + others}) == 12
    assert len({str(plate.headers) for plate in own + others}) == 1  # Content-Length included
    assert set(first.state) == {"token", "receipt", "step", "status", "plates"}
    assert first.get("plates/7").status_code == first.get("plates/0").status_code == 404


@pytest.mark.parametrize(
    ("pass_mark", "wrong", "step"),
    [(None, 0, "calibration"), (None, 1, "end"), (4, 2, "calibration"), (4, 3, "end")],
)
def test_the_pass_mark(pass_mark, wrong, step):
    person = started(pass_mark=pass_mark)
    answers = person.plate_answers()[: 6 - wrong] + [""] * wrong
    assert person.post("steps/screening", answers=answers).json()["step"] == step


def test_digits_count_however_they_are_typed():
    person = started()
    full_width = {ord("0") + digit: 0xFF10 + digit for digit in range(10)}
    answers = [" ".join(answer).translate(full_width) for answer in person.plate_answers()]
    assert person.post("steps/screening", answers=answers).json()["step"] == "calibration"


def test_there_is_no_second_try():
    person = started()
    person.post("steps/screening", answers=[""] * 6)
    again = person.post("steps/screening", answers=person.plate_answers())
    assert again.json()["status"] == person.start().json()["status"] == "screened_out"
    assert person.get("plates/1").status_code == 409


def test_people_who_pass_at_once_get_a_number_each(transactional_db):
    study = make_study(images=3)
    people = [started(study) for _ in range(12)]

    def pass_on_own_connection(person):
        try:
            person.post("steps/screening", answers=person.plate_answers())
            return person.visit.label
        finally:
            connection.close()

    with ThreadPoolExecutor(6) as pool:
        labels = sorted(pool.map(pass_on_own_connection, people))

    assert labels == [f"P{number:04}" for number in range(1, 13)]


def test_a_researchers_own_plates():
    study = make_study(images=3, screening="uploaded")
    answer_to = {picture(1): "12", picture(2): "8", picture(3): ""}
    for png, answer in answer_to.items():
        study.plates.create(image=ContentFile(png, "plate.png"), answer=answer)
    right, wrong = started(study), started(study)

    def read(plate):
        return next(answer for png, answer in answer_to.items() if pixels(png) == pixels(plate))

    files = [plate.content for plate in plates(right)]
    assert len(set(map(len, answer_to))) == 3
    assert len(set(map(len, files))) == 1
    right.post("steps/screening", answers=list(map(read, files)))
    wrong.post("steps/screening", answers=[read(plate.content) or "5" for plate in plates(wrong)])

    assert (right.state["step"], wrong.state["status"]) == ("calibration", "screened_out")


def test_the_dashboard_tells_of_a_lost_plate(researcher, signed_in):
    study = make_study(researcher, images=3, screening="uploaded")
    for seed in (1, 2):
        plate = study.plates.create(image=ContentFile(picture(seed), "lost.png"), answer="8")
    person, dashboard = started(study), reverse("results:dashboard", args=[study.pk])
    assert "past the screening" not in signed_in.get(dashboard).text

    plate.image.storage.delete(plate.image.name)

    assert [reply.status_code for reply in plates(person)] == [503, 503]
    assert "has lost 1 of your plates" in signed_in.get(dashboard).text
    assert signed_in.get(reverse("api:progress", args=[study.pk])).json()["lost_plates"] == 1


def test_screening_can_be_off():
    assert started(screening="off").state["step"] == "calibration"


def test_only_a_simulated_study_has_an_answer_key():
    real = started()
    assert real.get("answer-key").status_code == real.get("image-names").status_code == 404
    assert len(started(is_simulated=True).get("answer-key").json()["plates"]) == 6
