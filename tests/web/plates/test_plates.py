"""What observers can read on the plates, as daltonlens simulates their sight."""

import io
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from daltonlens import simulate
from PIL import Image
from skimage.color import rgb2lab

from intricacy_web.participation.plates import PLATE_SIDE, draw_plate, plate_set
from intricacy_web.participation.plates.design import NUMBERS
from intricacy_web.participation.plates.discs import packed_discs

PLATES = [plate for seed in range(30) for plate in plate_set(seed)]
DEFICIENCY = {"protan": simulate.Deficiency.PROTAN, "deutan": simulate.Deficiency.DEUTAN}
SIMULATORS = [
    simulate.Simulator_Brettel1997(),
    simulate.Simulator_Vienot1999(),
    simulate.Simulator_Machado2009(),
]
each_simulator = pytest.mark.parametrize("simulator", SIMULATORS, ids=lambda s: type(s).__name__)


@cache
def disc_colours(plate):
    """The colour at the centre of each disc in the file, as an image of one row."""
    pixels = np.asarray(Image.open(io.BytesIO(draw_plate(plate))).convert("RGB"))
    return pixels[tuple(packed_discs().centres.T)][None]


def seen(plate, observer=None, simulator=None):
    colours = disc_colours(plate)
    if observer:
        colours = simulator.simulate_cvd(colours, DEFICIENCY[observer], severity=1.0)
    return rgb2lab(colours)[0]


def figure_of(plate, number=None):
    """Which discs form the number: found by drawing the same plate in black on white."""
    plain = replace(plate, number=number or plate.number, figure=(0.01,) * 3, ground=(0.7,) * 3)
    return disc_colours(plain)[0, :, 0] < 100


def contrast(lab, figure):
    """The CIE76 difference between figure and ground."""
    return np.linalg.norm(lab[figure].mean(axis=0) - lab[~figure].mean(axis=0))


def read(plate, lab):
    """Of all the numbers that could be there, the one whose discs differ most from the rest."""
    return max(NUMBERS, key=lambda number: contrast(lab, figure_of(plate, number)))


def test_every_plate_is_plain_to_normal_vision():
    # A difference of about 2 is just noticeable.
    assert min(contrast(seen(plate), figure_of(plate)) for plate in PLATES) > 25
    assert [read(plate, seen(plate)) for plate in PLATES[:12]] == [p.number for p in PLATES[:12]]


@each_simulator
@pytest.mark.parametrize("observer", DEFICIENCY)
def test_a_dichromat_reads_the_control_but_fails_every_set(observer, simulator):
    for seed in range(30):
        control, *others = (
            contrast(seen(plate, observer, simulator), figure_of(plate))
            for plate in plate_set(seed)
        )
        assert control > 25
        assert sum(difference < 2.5 for difference in others) >= 2


@each_simulator
def test_brightness_does_not_reveal_the_number_to_the_targeted_dichromat(simulator):
    for plate in PLATES:
        if plate.target != "control":
            lightness = seen(plate, plate.target, simulator)[:, :1]
            # Any difference is lost in the variation between discs.
            assert contrast(lightness, figure_of(plate)) < 0.25 * lightness.std()


def test_participants_get_different_plates():
    assert len({tuple(plate.number for plate in plate_set(seed)) for seed in range(200)}) == 200
    assert len({plate.number for plate in plate_set(0)}) == 6


def test_a_reload_shows_the_same_plate():
    assert draw_plate(plate_set(7)[2]) == draw_plate(plate_set(7)[2])


def test_a_weaker_compressor_still_gives_whole_files_of_one_size(monkeypatch):
    save = Image.Image.save
    monkeypatch.setattr(Image.Image, "save", lambda *given, **_: save(*given, compress_level=0))
    files = [draw_plate(plate) for plate in plate_set(0)]
    assert len({len(file) for file in files}) == 1
    Image.open(io.BytesIO(files[0])).verify()


def test_files_differ_in_nothing_but_the_picture():
    files = [draw_plate(plate) for plate in PLATES]
    assert len({len(file) for file in files}) == 1
    for file in files[:6]:
        image = Image.open(io.BytesIO(file))
        assert (image.size, image.info) == ((PLATE_SIDE, PLATE_SIDE), {"srgb": 0})
        image.verify()
