"""Pictures that a plain reading would destroy are refused, with the choice that settles them."""

import io

import cv2
import numpy as np
import pytest
from PIL import Image
from typer.testing import CliRunner

from intricacy import InputError
from intricacy.cli import build_app
from intricacy.images import (
    AS_LOADED,
    ImageError,
    Reading,
    UnsettledError,
    load_image,
    read_image,
)
from tests.image_files import (
    GRAY,
    GRAY_AS_RGB,
    GRID,
    PHOTO,
    line_art,
    load,
    saved,
    tiff,
    twelve_bits,
)

WIDE = PHOTO.astype(np.uint16)
LINES = np.dstack([GRID * 255] * 3)


def by_opencv(suffix, rgb):
    return cv2.imencode(suffix, rgb[..., ::-1])[1].tobytes()


UNKNOWN_WHITE = {
    "12 bits in a TIFF": (twelve_bits(), 4095, GRAY_AS_RGB),
    "10 bits in a gray PNG": (saved(WIDE[..., 1] << 2, "PNG"), 1023, GRAY_AS_RGB),
    "12 bits in a colour PNG": (by_opencv(".png", WIDE << 4), 4095, PHOTO),
    "12 bits in a PGM": (saved(WIDE[..., 1] << 4, "PPM"), 4095, GRAY_AS_RGB),
    "14 bits in a PPM": (by_opencv(".ppm", WIDE << 6), 16383, PHOTO),
    "8 bits in 16": (tiff(WIDE), 255, PHOTO),
    "12 bits and opaque": (tiff(np.dstack([WIDE << 4, ~np.zeros_like(WIDE[..., 0])])), 4095, PHOTO),
    "signed": (tiff(PHOTO.astype(np.int16) << 4, photometric="rgb"), 4095, PHOTO),
    "floats to 255": (tiff(PHOTO.astype(np.float32)), 255, PHOTO),
    "a mask": (saved(GRID.astype(np.uint8), "PNG"), 1, LINES),
    "a mask in a TIFF": (tiff(GRID.astype(np.uint8)), 1, LINES),
}


@pytest.mark.parametrize("kind", UNKNOWN_WHITE)
def test_an_unknown_scale_is_refused_with_the_level_that_settles_it(kind):
    content, level, expected = UNKNOWN_WHITE[kind]
    with pytest.raises(UnsettledError, match=f"--white-level {level} "):
        load(content)
    assert np.array_equal(load(content, white_level=level), expected)


@pytest.mark.parametrize("level", [None, 1, 4095])
def test_a_white_level_leaves_other_files_alone(level):
    for values, expected in [(PHOTO, PHOTO), (WIDE * 257, PHOTO), (WIDE // 9 * 257, PHOTO // 9)]:
        assert np.array_equal(load(tiff(values), white_level=level), expected)


def test_a_white_level_never_burns_a_picture_out():
    with pytest.raises(UnsettledError):
        load(twelve_bits(), white_level=255)


@pytest.mark.parametrize("kind", ["u1", "u2", "i8", "?", "f4"])
def test_an_array_of_0_and_1_is_black_and_white(kind):
    assert np.array_equal(load_image(GRID.astype(kind)), LINES)
    assert np.array_equal(load_image((LINES // 255).astype(kind)), LINES)


def test_pixels_that_were_loaded_stay_as_they_are():
    dark = (LINES // 255).astype(np.uint8)
    assert np.array_equal(load_image(dark, 0, AS_LOADED), dark)


@pytest.mark.parametrize("level", [255, 250])
def test_white_lines_on_a_transparent_ground_need_a_background(level):
    with pytest.raises(UnsettledError, match=r"vanish on white.*--background gray"):
        load(line_art(level))
    assert np.array_equal(load(line_art(level), background="black"), LINES // 255 * level)


def test_no_background_may_leave_a_blank():
    assert np.array_equal(load(line_art(0)), 255 - LINES)
    assert load(line_art(250), background="white").min() == 250
    for level, background in [(0, "black"), (128, "gray"), (255, "white")]:
        with pytest.raises(UnsettledError, match=f"vanish on {background}"):
            load(line_art(level), background=background)
    with pytest.raises(ImageError, match="transparent all over"):
        load(saved(np.dstack([PHOTO, 0 * GRAY]), "PNG"))


def test_a_soft_shadow_is_read_and_a_white_glow_is_not():
    slope = np.indices((64, 256))[1]
    assert load_image(np.dstack([0 * slope + 180, slope]))[0, ::255, 0].tolist() == [255, 180]
    with pytest.raises(UnsettledError):
        load_image(np.dstack([0 * slope + 255, slope]))


def test_a_picture_with_a_white_border_and_a_transparent_margin_is_read():
    card = np.pad(np.dstack([PHOTO, GRAY | 255]), [(5, 5), (5, 5), (0, 0)], constant_values=255)
    pixels = load(saved(np.pad(card, [(5, 5), (5, 5), (0, 0)]), "PNG"))
    assert np.array_equal(pixels[10:-10, 10:-10], PHOTO)


@pytest.mark.parametrize("kind", ["GIF", "PNG", "TIFF", "WEBP", "AVIF"])
def test_one_of_several_frames_is_named_and_can_be_chosen(kind):
    frames = [Image.new("RGB", (40, 40), (level,) * 3) for level in (50, 120, 200)]
    content = saved(frames[0], kind, save_all=True, append_images=frames[1:])
    for chosen, note, level in [(None, "frame 1 of 3", 50), (3, "frame 3 of 3", 200)]:
        loaded = read_image(io.BytesIO(content), reading=Reading(frame=chosen))
        assert (loaded.note, loaded.pixels.mean()) == (note, pytest.approx(level, abs=2))
    with pytest.raises(UnsettledError, match="only 3 frames"):
        load(content, frame=4)
    assert read_image(io.BytesIO(saved(frames[0], kind)), reading=Reading(frame=3)).note == ""


@pytest.mark.parametrize(
    "choice", [{"white_level": 0}, {"white_level": np.nan}, {"background": "red"}, {"frame": 0}]
)
def test_a_senseless_choice_is_refused(choice):
    with pytest.raises(InputError):
        Reading(**choice)


def test_the_command_names_the_options_and_takes_them(tmp_path):
    pages = tiff(np.stack([GRAY, ~GRAY]), photometric="minisblack")
    files = {"a.tif": twelve_bits(), "b.png": line_art(255), "c.tif": pages, "notes.txt": b"x"}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content)
    (tmp_path / "large.png").write_bytes(saved(np.tile(GRAY, (3, 3)), "PNG"))
    command = ["measure", str(tmp_path), "--only", "colors"]
    result = CliRunner().invoke(build_app(), command)
    assert result.exit_code == 1
    for told in ("--white-level 4095", "--background gray", "frame 1 of 2 in c.tif", "notes.txt"):
        assert told in result.stderr
    options = ["--white-level", "4095", "--background", "gray", "--frame", "2"]
    result = CliRunner().invoke(build_app(), command + options)
    assert (result.exit_code, len(result.stdout.splitlines())) == (0, 5)
    assert "frame 2 of 2" in result.stderr
    assert "large.png" in result.stderr  # in the sentence on sizes
