import pytest
from django.core.files.base import ContentFile

from tests.factories import make_researcher, make_visit
from tests.image_files import twelve_bits
from tests.web.studies.support import draft, image_file, names


@pytest.fixture
def study(researcher):
    return draft(researcher, images=3)


@pytest.fixture
def here(study):
    return f"/api/studies/{study.pk}/"


def test_an_image_is_renamed_until_the_lock_and_grouped_at_any_time(api, study, here):
    image = f"{here}images/{study.stimuli.earliest('pk').pk}/"
    assert api.patch(image, api.get(image).json() | {"name": "a.png"}).json()["name"] == "a.png"
    make_visit(study, [1, 2, 3])
    assert api.patch(image, {"name": "b.png", "group": "lost"}).status_code == 409
    assert api.get(image).json()["group"] == ""
    assert api.patch(image, api.get(image).json() | {"group": "x"}).json()["group"] == "x"
    reply = api.post(f"{here}images/groups/", {"groups": {"001": "y", "a.png": "x", "no": "z"}})
    assert (reply.json()["changed"], len(reply.json()["warnings"])) == (1, 1)
    assert [one["group"] for one in api.get(f"{here}images/").json()["results"]] == ["x", "y", ""]


def test_a_refusal_names_the_field_that_settles_it(api, here):
    def upload(**fields):
        files = [ContentFile(twelve_bits(), "camera.tif"), ContentFile(b"%PDF-1.4", "a.pdf")]
        return api.post(f"{here}images/", {"files": files} | fields, format="multipart").json()

    camera, pdf = upload()["refused"]
    assert (camera["settled_by"], "settled_by" in pdf) == ("white_level", False)
    assert camera["reason"].endswith("say which value is white, such as 4095")
    assert [image["name"] for image in upload(white_level=4095)["added"]] == ["camera.tif"]


def test_no_endpoint_passes_over_a_field(api, study, here):
    image = f"images/{study.stimuli.earliest('pk').pk}/"
    colleague = {"username": make_researcher("colleague").username, "role": "viewer"}
    for method, path, fields, form in [
        (api.patch, image, {"is_practice": True}, "json"),
        (api.patch, "", {"name": "Other"}, "json"),
        (api.post, "state/", {"state": "open"}, "json"),
        (api.post, "duplicate/", {}, "json"),
        (api.post, "members/", colleague, "json"),
        (api.post, "images/", {"files": [image_file("new.png", 9)]}, "multipart"),
        (api.post, "plates/", {"file": image_file("new.png", 9)}, "multipart"),
    ]:
        reply = method(here + path, fields | {"practise": True}, format=form)
        assert (reply.status_code, list(reply.json())) == (400, ["practise"]), path
    assert api.patch(here + image, {"width": 3}).json() == {"width": ["This cannot be changed."]}
    assert names(study, is_practice=False) == ["000.png", "001.png", "002.png"]
