import io

import pytest
from django.core.files.base import ContentFile
from PIL import Image

from intricacy_web.results.models import Measurement
from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images import editing as stimuli
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.models import Study
from tests.web.studies.support import draft, fill_disk, image_file, stored_files

UNCHANGED = {"wide": (200, 100), "tall": (75, 150), "small": (64, 48)}


@pytest.fixture
def study():
    study = draft(max_side=200)
    sizes = {"wide": (400, 200), "tall": (75, 150), "small": (64, 48)}
    files = [image_file(name, 9, width=w, height=h) for name, (w, h) in sizes.items()]
    add_images(study, files)
    return study


def stored_sizes(study):
    sizes = {}
    for stimulus in study.stimuli.all():
        with Image.open(stimulus.image.path) as image:
            assert image.size == (stimulus.width, stimulus.height)
            sizes[stimulus.name] = image.size
    return sizes


def test_the_stored_pixels_follow_the_limit_down_and_up(study, committing):
    first = set(study.stimuli.values_list("fingerprint"))
    with committing():
        change_settings(study, {"max_side": 100})
    assert stored_sizes(study) == {"wide": (100, 50), "tall": (50, 100), "small": (64, 48)}
    with committing():
        change_settings(study, {"max_side": 300})
    assert stored_sizes(study) == UNCHANGED | {"wide": (300, 150)}
    with committing():
        change_settings(study, {"max_side": 200})
    assert set(study.stimuli.values_list("fingerprint")) == first
    assert len(stored_files()) == 9


def test_measures_of_the_old_pixels_do_not_survive(study):
    for stimulus in study.stimuli.all():
        Measurement.objects.create(stimulus=stimulus, values={})
    version = Study.objects.get().data_version
    change_settings(study, {"max_side": 100})
    assert Measurement.objects.get().stimulus.name == "small"
    assert Study.objects.get().data_version > version


def refuses(study, reason):
    sizes, files = stored_sizes(study), stored_files()
    with pytest.raises(ConflictError, match=reason):
        change_settings(study, {"max_side": 64, "name": "Renamed"})
    assert Study.objects.filter(max_side=200, name="Scenes").exists()
    assert (stored_sizes(study), stored_files()) == (sizes, files)


def test_an_image_that_would_become_too_small_stops_the_change(study):
    add_images(study, [image_file("strip", 1, width=200, height=20)])
    refuses(study, "strip: too small")


def test_images_that_would_become_identical_stop_the_change(study):
    for side in (100, 120):
        file = io.BytesIO()
        Image.new("RGB", (side, side), "gray").save(file, "PNG")
        add_images(study, [ContentFile(file.getvalue(), str(side))])
    refuses(study, "identical")


def test_a_full_disk_stops_the_change(study, monkeypatch):
    fill_disk(monkeypatch, after=1)
    refuses(study, "could not be stored")


def test_too_many_images_to_resize_are_refused(study, monkeypatch):
    monkeypatch.setattr(stimuli, "MAX_RESIZED_IMAGES", 1)
    refuses(study, "At most 1 ")


def test_an_image_added_meanwhile_stops_the_change(study, monkeypatch):
    redesigning = stimuli.redesigning

    def after_an_upload(study):
        add_images(Study.objects.get(), [image_file("late", 3, width=180, height=90)])
        return redesigning(study)

    monkeypatch.setattr(stimuli, "redesigning", after_an_upload)
    with pytest.raises(ConflictError, match="Try again"):
        change_settings(study, {"max_side": 64})
    assert Study.objects.get().max_side == 200
    assert stored_sizes(study) == UNCHANGED | {"late": (180, 90)}
