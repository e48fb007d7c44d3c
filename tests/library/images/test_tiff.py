"""Every layout of TIFF gives the picture that was saved, which libtiff confirms, or a refusal."""

import itertools
from contextlib import suppress

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from intricacy.images import ImageError, UnsettledError
from tests.image_files import GRAY, GRAY_AS_RGB, PHOTO, difference, load, saved, tiff

DEPTHS = {1: "?", 2: "u1", 4: "u1", 8: "u1", 10: "u2", 12: "u2", 14: "u2", 16: "u2", 32: "u4"}
DEPTHS |= {"half": "f2", "float": "f4", "double": "f8"}
ALPHA = np.where(np.indices(GRAY.shape)[1] < 20, 0.0, 1.0)
KINDS = ("minisblack", "miniswhite", "rgb", "separated", "palette")
EXTRAS = (None, "unassalpha", "assocalpha", "unspecified")
COMPRESSIONS = (None, "packbits", "lzw", "zlib", "zstd", "lzma")
TABLE = np.random.default_rng(0).integers(0, 256, (65536, 3))


def stored_and_shown(depth, kind, extra):
    """The samples of a file, and the 8-bit picture that the specification says they show."""
    top = 2**depth - 1 if isinstance(depth, int) else 1
    light = (PHOTO if kind in ("rgb", "separated") else GRAY[..., None]) / 255
    if isinstance(depth, int):
        light = np.rint(light * top) / top
    values, shown = light, np.broadcast_to(light * 255, PHOTO.shape)
    if kind == "miniswhite":
        values = 1 - light
    elif kind == "separated":
        values = np.dstack([1 - light, 0 * GRAY])
    elif kind == "palette":
        shown = TABLE[np.rint(light[..., 0] * top).astype(int)]
    if extra == "assocalpha":
        values = values * ALPHA[..., None]
    if extra:
        values = np.dstack([values, ALPHA])
    if extra in ("unassalpha", "assocalpha"):
        shown = np.where(ALPHA[..., None], shown, 255)
    values = np.rint(values * top) if isinstance(depth, int) else values
    return values.astype(DEPTHS[depth]), np.rint(shown)


def files(depth, kind, extra):
    values, _ = stored_and_shown(depth, kind, extra)
    is_packed = depth in (2, 4, 10, 12, 14)  # which the writer can neither compress nor swap
    layouts = ("contig", "separate") if values.shape[2] > 1 else (None,)
    for number, (planar, compression) in enumerate(
        itertools.product(layouts, [None] * 2 if is_packed else COMPRESSIONS)
    ):
        options = {"photometric": kind, "planarconfig": planar, "compression": compression}
        options |= {
            "extrasamples": extra and [extra],
            "byteorder": "<" if is_packed else "<>"[number % 2],
        }
        options |= {"tile": (32, 32)} if number % 3 == 1 else {"rowsperstrip": 16}
        options["predictor"] = compression in ("lzw", "zstd") and depth != 1
        if is_packed:
            options["bitspersample"] = depth
        if kind == "palette":
            options["colormap"] = (TABLE[: 2 ** (8 * values.itemsize)].T * 257).astype("u2")
        laid_out = np.moveaxis(values, -1, 0) if planar == "separate" else values.squeeze()
        yield options, tiff(laid_out, **options)


def is_valid(depth, kind, extra):
    if depth == 1:
        return kind.startswith("minis") and not extra
    return kind != "palette" or (depth in (2, 4, 8, 16) and not extra)


@pytest.mark.parametrize(
    ("depth", "kind", "extra"),
    [case for case in itertools.product(DEPTHS, KINDS, EXTRAS) if is_valid(*case)],
)
def test_a_layout_gives_its_picture_or_a_refusal(depth, kind, extra):
    _, shown = stored_and_shown(depth, kind, extra)
    for options, content in files(depth, kind, extra):
        if kind == "separated" and extra in ("unassalpha", "assocalpha"):
            with pytest.raises(ImageError, match="CMYK with transparency"):
                load(content)
        elif kind.startswith("minis") and extra == "unspecified":
            with pytest.raises(UnsettledError, match="2 channels"):
                load(content)
            assert difference(load(content, frame=1), shown).max() <= 1, options
        else:
            assert difference(load(content), shown).max() <= 1, options


@pytest.mark.parametrize(
    ("depth", "kind"),
    [
        *itertools.product((1, 2, 4, 8, 16), ("minisblack", "miniswhite")),
        *((8, "rgb"), (16, "rgb"), (8, "separated"), (8, "palette")),
    ],
)
def test_libtiff_shows_the_same(depth, kind):
    """These are the layouts that its RGBA reader takes. It misplaces the edge of some tiles."""
    for options, content in files(depth, kind, None):
        if "tile" not in options:
            theirs = imagecodecs.tiff_decode(content, asrgb=True)[..., :3]
            assert difference(load(content), theirs).max() <= 1, options


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *itertools.product(["1"], ["group3", "group4", "tiff_ccitt", "packbits", "tiff_lzw"]),
        *itertools.product(["L", "RGB", "CMYK", "YCbCr"], ["raw", "tiff_lzw", "jpeg"]),
        *itertools.product(["P", "PA", "LA", "RGBA", "LAB"], ["raw", "tiff_adobe_deflate"]),
    ],
)
def test_what_libtiff_writes_is_read(mode, compression):
    image = Image.fromarray(PHOTO).convert(mode)
    options = {"quality": 99} if compression == "jpeg" else {}
    content = saved(image, "TIFF", compression=compression, **options)
    assert difference(load(content), np.asarray(image.convert("RGB"))).mean() < 1.5


def test_a_jpeg_with_subsampled_colour_is_read():
    content = tiff(PHOTO, compression="jpeg", compressionargs={"level": 99})
    assert difference(load(content), PHOTO).mean() < 2.5


@pytest.mark.parametrize(
    ("values", "options", "reason"),
    [
        (PHOTO.astype("u2") * 257, {"photometric": "cielab"}, "CIELAB that is not"),
        (np.moveaxis(PHOTO, 2, 0), {"photometric": "cielab", "planarconfig": 2}, "CIELAB"),
        (GRAY, {"photometric": "cfa"}, "colours as CFA"),
        (GRAY.astype("i2") - 99, {}, "negative"),
        (np.where(GRAY > 99, np.nan, 0.5), {}, "not numbers"),
        (GRAY.astype("c8"), {}, "no levels of light"),
        (np.stack([GRAY] * 16), {"volumetric": True, "tile": (16, 16, 16)}, "volume"),
    ],
)
def test_what_cannot_be_read_is_named(values, options, reason):
    with pytest.raises(ImageError, match=reason):
        load(tiff(values, **options))


def test_a_truncated_file_is_never_filled_up():
    content = tiff(PHOTO, compression="lzw", rowsperstrip=8)
    for length in range(0, len(content), 500):
        with suppress(ImageError):
            pytest.fail(f"{length} bytes gave {load(content[:length]).shape}")


CHANNELS = np.moveaxis(PHOTO, 2, 0)
RAMPS = [np.outer(colour, np.arange(256)).astype("u1") for colour in np.eye(3)]
OME_COLOURS = {"Color": [-16776961, 16711935, 65535]}  # red, green and blue, as signed RGBA


@pytest.mark.parametrize(
    ("values", "options"),
    [
        (CHANNELS, {"imagej": True, "metadata": {"axes": "CYX", "mode": "composite"}}),
        (
            CHANNELS[::-1].astype("u2") * 257,
            {"imagej": True, "metadata": {"axes": "CYX", "mode": "color", "LUTs": RAMPS[::-1]}},
        ),
        (
            np.stack([CHANNELS, ~CHANNELS], axis=1),
            {"ome": True, "metadata": {"axes": "CZYX", "Channel": OME_COLOURS}},
        ),
    ],
)
def test_a_composite_has_all_its_colours(values, options):
    assert np.array_equal(load(tiff(values, photometric="minisblack", **options)), PHOTO)


@pytest.mark.parametrize("options", [{"imagej": True}, {"ome": True}, {}])
def test_channels_without_colours_are_refused_until_one_is_chosen(options):
    content = tiff(CHANNELS, photometric="minisblack", metadata={"axes": "CYX"}, **options)
    with pytest.raises(UnsettledError, match=r"3 channels.*--frame 1"):
        load(content)
    assert np.array_equal(load(content, frame=2), GRAY_AS_RGB)
