import io
import json

import numpy as np
import pytest
from django.core.files.base import ContentFile
from PIL import Image

from intricacy_web.studies import limits
from intricacy_web.studies.images.adding import add_images, receive_images
from intricacy_web.studies.models import Study
from tests.factories import make_visit
from tests.pictures import picture
from tests.web.studies.support import draft, fill_disk, image_file, names, page_of, stored_files


def test_each_bad_file_is_named_with_its_reason_and_the_good_ones_are_kept(monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 50_000)
    study = draft()
    upload = add_images(
        study,
        [
            image_file("good.png", 1),
            ContentFile(b"notes", "notes.jpg"),
            ContentFile(picture(20)[:900], "cut.png"),
            ContentFile(b"", "empty.png"),
            ContentFile(picture(2) + bytes(50_000), "huge.png"),
            image_file("speck.png", 3, width=8, height=8),
            image_file("nul\0.png", 4),
            image_file("n" * 256, 5),
            image_file("copy.png", 1),
            image_file("good.png", 6),
            image_file("also good.png", 7),
        ],
    )
    expected = {
        "notes.jpg": "not a readable",
        "cut.png": "truncated",
        "empty.png": "empty",
        "huge.png": "too large",
        "speck.png": "too small",
        "nul\0.png": "control character",
        "n" * 255: "255 characters",
        "copy.png": "a duplicate of good.png",
        "good.png": "a different image has this name",
    }
    reasons = dict(upload.refused)
    assert reasons.keys() == expected.keys()
    assert all(expected[name] in reason for name, reason in reasons.items()), reasons
    assert names(study) == ["also good.png", "good.png"]
    assert len(stored_files()) == 2 * 3


def test_a_duplicate_is_known_by_its_pixels_whatever_its_format():
    study, bitmap = draft(), io.BytesIO()
    add_images(study, [image_file("a.png", 1)], practice=True)
    Image.open(io.BytesIO(picture(1))).save(bitmap, "BMP")
    upload = add_images(study, [ContentFile(bitmap.getvalue(), "b.bmp")])
    assert upload.refused == [("b.bmp", "a duplicate of the practice image a.png")]


def test_the_pixels_are_stored_upright_and_bare_and_the_original_is_kept():
    pixels = np.random.default_rng(0).integers(0, 256, (40, 60, 3), "u1")
    exif, file = Image.Exif(), io.BytesIO()
    exif[0x0112], exif[0x010E] = 6, "a revealing description"
    Image.fromarray(pixels).save(file, "PNG", exif=exif)
    [stimulus] = add_images(draft(), [ContentFile(file.getvalue(), "revealing.png")]).added
    with stimulus.image.open() as shown, stimulus.original.open() as original:
        content = shown.read()
        assert original.read() == file.getvalue()
    assert np.array_equal(Image.open(io.BytesIO(content)), np.rot90(pixels, -1))
    assert (stimulus.width, stimulus.height) == (40, 60)
    assert b"revealing" not in content + stimulus.image.name.encode()


def test_adding_images_makes_results_owed():
    study = draft()
    add_images(study, [image_file("a.png", 1)])
    assert Study.objects.get().data_version == 1


@pytest.mark.parametrize("after", [0, 1, 2])
def test_a_full_disk_is_a_refusal_that_leaves_nothing_behind(monkeypatch, after):
    fill_disk(monkeypatch, after)
    study = draft()
    [(name, reason)] = add_images(study, [image_file("a.png", 1)]).refused
    assert (name, names(study), stored_files()) == ("a.png", [], set())
    assert "could not be stored" in reason


def test_a_full_study_takes_no_more(monkeypatch):
    monkeypatch.setattr(limits, "MAX_STUDY_IMAGES", 2)
    upload = add_images(draft(), [image_file(f"{n}.png", n) for n in range(20)])
    assert (len(upload.added), len(upload.refused)) == (2, 18)
    assert all("at most" in reason for _, reason in upload.refused)


@pytest.mark.parametrize(
    ("interruption", "reason"),
    [
        (lambda study: make_visit(study, [50]), "has ratings"),
        (lambda _: Study.objects.update(max_side=64), "size limit changed"),
    ],
)
def test_a_change_during_an_upload_stops_the_batch(interruption, reason):
    study = draft(images=1)
    before = stored_files()
    parts = receive_images(study, [image_file("late.png", 9)], False)
    next(parts)
    interruption(study)
    [part] = parts
    assert reason in part.refused[0].reason
    assert (names(study), stored_files()) == (["000.png"], before)


def test_the_page_hears_of_each_batch(signed_in, researcher):
    study = draft(researcher)
    files = [image_file(f"{n}.png", n) for n in range(20)]
    paths = [f"set {n % 2}/{n}.png" for n in range(20)]
    response = signed_in.post(page_of(study, "upload"), {"files": files, "paths": paths})
    parts = [json.loads(line) for line in response.streaming_content]
    assert [(len(part["added"]), part["remaining"]) for part in parts] == [(0, 20), (16, 4), (4, 0)]
    assert names(study) == sorted(paths)
    thumbnail = signed_in.get(parts[1]["added"][0])
    assert Image.open(io.BytesIO(thumbnail.getvalue())).size == (96, 64)
    assert "private" in thumbnail["Cache-Control"]


def test_an_oversized_request_is_refused_unread(signed_in, researcher):
    path = page_of(draft(researcher), "upload")
    large = signed_in.post(path, {"files": ContentFile(bytes(3 * limits.MB), "a")})
    assert b"not a readable" in large.getvalue()
    response = signed_in.post(path, CONTENT_LENGTH="2000000001")
    assert response.status_code == 413
    assert "2,000 MB" in response.json()["detail"]


def test_only_researchers_may_send_large_requests(client):
    assert client.post("/admin/login/", CONTENT_LENGTH="5000000").status_code == 413


def test_a_large_upload_waits_in_no_file_that_a_kill_could_leave(
    signed_in, researcher, settings, tmp_path_factory
):
    settings.FILE_UPLOAD_TEMP_DIR = spool = tmp_path_factory.mktemp("spool")
    study, large = draft(researcher), ContentFile(picture(1) + bytes(3 * limits.MB), "a.png")
    response = signed_in.post(page_of(study, "upload"), {"files": large})
    assert not list(spool.iterdir())
    response.getvalue()
    assert names(study) == ["a.png"]
