"""The pixels that were rated can be made again, and no file is left without a row."""

import io
from datetime import timedelta

import numpy as np
import pytest
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.utils import timezone
from PIL import Image

from intricacy.images import encode_png, fingerprint
from intricacy_web.results import worker
from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.images import adding, lots
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.images.reading import stimulus_png
from intricacy_web.studies.images.storage import store
from intricacy_web.studies.images.unpacking import ChosenFile
from intricacy_web.studies.models.stimulus import PendingFiles
from tests.image_files import (
    GRAY_AS_RGB,
    PHOTO,
    line_art,
    saved,
    tiff,
    twelve_bits,
    with_chunks,
)
from tests.web.studies.support import draft, image_file, names, stored_files

PLANAR = tiff(np.moveaxis(PHOTO, 2, 0) * np.uint16(257), photometric="rgb", planarconfig=2)
TALL = np.tile(PHOTO, (5, 1, 1))
# Each file, and the pixels that 0.2.0 stored of it with a size limit of 128.
RATED_EARLIER = {
    "gamma": (with_chunks(saved(PHOTO, "PNG"), gAMA=(100_000).to_bytes(4)), PHOTO),
    "12 bits": (twelve_bits(), GRAY_AS_RGB >> 4),
    "white lines": (line_art(255), np.full((64, 64, 3), 255, np.uint8)),
    "mask": (saved(PHOTO >> 7, "PNG"), PHOTO >> 7),
    "planar": (PLANAR, np.array(Image.open(io.BytesIO(PLANAR)))),
    "tall": (saved(TALL, "PNG"), np.array(Image.fromarray(TALL).resize((34, 128), Image.LANCZOS))),
}


def shown(stimulus):
    return np.asarray(Image.open(io.BytesIO(stimulus_png(stimulus))))


@pytest.mark.parametrize("kind", RATED_EARLIER)
def test_a_lost_image_of_an_earlier_version_comes_back_as_it_was_rated(kind, monkeypatch):
    monkeypatch.setattr("intricacy_web.studies.images.reading.storage_works", lambda: True)
    original, rated = RATED_EARLIER[kind]
    stimulus = draft(max_side=128).stimuli.create(
        name=kind,
        original=store("originals", original, ""),
        image=store("stimuli", encode_png(rated), ".png"),
        width=rated.shape[1],
        height=rated.shape[0],
        fingerprint=fingerprint(rated),
    )
    default_storage.delete(stimulus.image.name)
    assert np.array_equal(shown(stimulus), rated)


def test_a_choice_holds_when_the_image_is_made_again_or_resized(monkeypatch):
    monkeypatch.setattr("intricacy_web.studies.images.reading.storage_works", lambda: True)
    study = draft()
    file = ChosenFile(ContentFile(twelve_bits()), "camera.tif", {"white_level": 4095})
    [stimulus] = add_images(study, [file]).added
    default_storage.delete(stimulus.image.name)
    assert np.array_equal(shown(study.stimuli.get()), GRAY_AS_RGB)
    change_settings(study, {"max_side": 64})
    assert shown(study.stimuli.get()).mean() == pytest.approx(GRAY_AS_RGB.mean(), abs=1)


def an_hour_later():
    PendingFiles.objects.update(touched_at=timezone.now() - timedelta(minutes=61))
    worker.sweep()


def test_the_files_of_a_killed_upload_are_swept_and_no_others():
    study = draft()
    store("originals", b"of a database that is not this one", "")
    kept = stored_files()
    lots.Lot(2).store(image=b"a", thumbnail=b"b", original=b"c")  # and nothing runs after it
    committed = lots.Lot(1).store(plate=b"d")["plate"]
    study.plates.create(image=committed)
    worker.sweep()
    assert len(stored_files()) == len(kept) + 4  # they may still be under way
    an_hour_later()
    assert (stored_files(), PendingFiles.objects.count()) == (kept | {committed}, 0)


def test_an_upload_that_wakes_after_the_sweep_adds_nothing(monkeypatch):
    def stalling(*arguments, prepare_all=adding.prepare_all):
        prepared = prepare_all(*arguments)
        an_hour_later()
        return prepared

    monkeypatch.setattr(adding, "prepare_all", stalling)
    study = draft()
    [(_, reason)] = add_images(study, [image_file("a.png", 1)]).refused
    assert ("stalled" in reason, names(study), stored_files()) == (True, [], set())
