"""Files as people save them. The measures see only the loaded pixels, so equal pixels suffice."""

import io
import struct
import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor, wait
from unittest import mock

import cv2
import numpy as np
import pillow_heif
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from PIL import Image, ImageCms, ImageOps
from skimage import data

from intricacy import measure
from intricacy.images import ImageError, encode_png, fingerprint, load_image, memory
from tests.image_files import GRAY, GRAY_AS_RGB, PHOTO, load, saved, tiff

PALETTE = Image.fromarray(PHOTO).quantize(64)
SRGB = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
# The same profile with its red and blue primaries exchanged.
SWAPPED = SRGB.replace(b"rXYZ", b"----").replace(b"bXYZ", b"rXYZ").replace(b"----", b"bXYZ")


def deep(pixels):
    return pixels.astype(np.uint16) * 257


def exif(orientation):
    tags = Image.Exif()
    tags[274] = orientation
    return tags


def png_claiming(width, height):
    content = saved(PHOTO, "PNG")
    header = b"IHDR" + struct.pack(">II", width, height) + content[24:29]
    return content[:12] + header + struct.pack(">I", zlib.crc32(header)) + content[33:]


JPEG = saved(PHOTO, "JPEG")
DECODED = np.asarray(Image.open(io.BytesIO(JPEG)))
EQUIVALENT = {
    "PNG": (saved(PHOTO, "PNG"), PHOTO),
    "BMP": (saved(PHOTO, "BMP"), PHOTO),
    "TIFF": (saved(PHOTO, "TIFF", compression="tiff_lzw"), PHOTO),
    "WebP": (saved(PHOTO, "WEBP", lossless=True), PHOTO),
    "PPM": (saved(PHOTO, "PPM"), PHOTO),
    "progressive JPEG": (saved(PHOTO, "JPEG", progressive=True), DECODED),
    "JPEG tagged sRGB": (saved(PHOTO, "JPEG", icc_profile=SRGB), DECODED),
    "broken profile": (saved(PHOTO, "JPEG", icc_profile=b"nonsense"), DECODED),
    "CMYK TIFF": (saved(Image.fromarray(PHOTO).convert("CMYK"), "TIFF"), PHOTO),
    "palette PNG": (saved(PALETTE, "PNG"), np.asarray(PALETTE.convert("RGB"))),
    "animated GIF": (
        saved(PALETTE, "GIF", save_all=True, append_images=[PALETTE.rotate(180)]),
        np.asarray(PALETTE.convert("RGB")),
    ),
    "opaque alpha": (saved(Image.fromarray(PHOTO).convert("RGBA"), "PNG"), PHOTO),
    "gray": (saved(GRAY, "PNG"), GRAY_AS_RGB),
    "gray with a colour profile": (saved(GRAY, "PNG", icc_profile=SWAPPED), GRAY_AS_RGB),
    "one bit": (saved(GRAY > 99, "PNG"), (GRAY_AS_RGB > 99).astype(np.uint8) * 255),
    "16-bit gray PNG": (saved(deep(GRAY), "PNG"), GRAY_AS_RGB),
    "16-bit gray PGM": (saved(deep(GRAY), "PPM"), GRAY_AS_RGB),
    "16-bit big-endian TIFF": (saved(deep(GRAY).astype(">u2"), "TIFF"), GRAY_AS_RGB),
    "16-bit colour PNG": (cv2.imencode(".png", deep(PHOTO[..., ::-1]))[1].tobytes(), PHOTO),
    "16-bit colour TIFF": (cv2.imencode(".tif", deep(PHOTO[..., ::-1]))[1].tobytes(), PHOTO),
    "float colour TIFF": (tiff(PHOTO / 255), PHOTO),
    "16-bit colour PPM": (cv2.imencode(".ppm", deep(PHOTO[..., ::-1]))[1].tobytes(), PHOTO),
    "float TIFF": (saved(GRAY / np.float32(255), "TIFF"), GRAY_AS_RGB),
}


@pytest.mark.parametrize("kind", EQUIVALENT)
def test_a_file_gives_the_pixels_and_values_that_it_shows(kind, tmp_path):
    content, expected = EQUIVALENT[kind]
    file = tmp_path / "Café photo.JPG"
    file.write_bytes(content)
    assert np.array_equal(load_image(file), expected)
    assert measure(str(file)) == measure(expected)


@pytest.mark.parametrize("file_format", ["PNG", "TIFF", "WEBP", "JPEG"])
@pytest.mark.parametrize(
    ("orientation", "stored"),
    list(
        enumerate(
            [
                PHOTO,
                PHOTO[:, ::-1],
                PHOTO[::-1, ::-1],
                PHOTO[::-1],
                PHOTO.swapaxes(0, 1),
                np.rot90(PHOTO),
                PHOTO[::-1, ::-1].swapaxes(0, 1),
                np.rot90(PHOTO, -1),
            ],
            start=1,
        )
    ),
)
def test_exif_orientation_is_applied_once(file_format, orientation, stored, tmp_path):
    options = {"JPEG": {"quality": 98}, "WEBP": {"lossless": True}}.get(file_format, {})
    file = tmp_path / "photo"
    file.write_bytes(saved(stored, file_format, exif=exif(orientation), **options))
    error = abs(load_image(file).astype(int) - PHOTO).mean()
    assert error <= (3 if file_format == "JPEG" else 0)


def test_a_cmyk_jpeg_keeps_its_colours():
    content = saved(Image.fromarray(PHOTO).convert("CMYK"), "JPEG", quality=98)
    assert abs(load(content).astype(int) - PHOTO).mean() < 2


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_a_colour_profile_is_applied(mode):
    content = saved(Image.fromarray(PHOTO[..., ::-1]).convert(mode), "PNG", icc_profile=SWAPPED)
    assert abs(load(content).astype(int) - PHOTO).max() <= 1


def profile(kind, tag, content):
    """An ICC profile with one tag. `kind` is its class, colour space and connection space."""
    white = struct.pack(">3i", 63190, 65536, 54061)
    header = struct.pack(">I4xI12s12x4s28x", 144 + len(content), 0x02100000, kind, b"acsp") + white
    return header.ljust(128, b"\0") + struct.pack(">I4sII", 1, tag, 144, len(content)) + content


def test_a_gray_profile_is_applied():
    linear = profile(b"mntrGRAYXYZ ", b"kTRC", b"curv" + struct.pack(">4xIH2x", 1, 256))
    content = saved(Image.new("L", (40, 40), 128), "PNG", icc_profile=linear)
    assert load(content)[0, 0].tolist() == [188] * 3  # half of white's light, in sRGB


def test_a_cmyk_profile_is_applied():
    """In this press, black ink prints L* = 0, and any other ink a neutral gray of L* = 50."""
    corners = [
        (0 if k else 128 if any(cmy) else 255, 128, 128) for *cmy, k in np.ndindex(2, 2, 2, 2)
    ]
    ramp, identity = bytes(range(256)), (65536 * np.eye(3)).astype(">i4").tobytes()
    table = b"mft1\0\0\0\0\4\3\2\0" + identity + ramp * 4 + np.uint8(corners).tobytes() + ramp * 3
    press = profile(b"prtrCMYKLab ", b"A2B0", table)
    content = saved(Image.new("CMYK", (40, 40), (255, 0, 0, 0)), "JPEG", icc_profile=press)
    assert load(content)[0, 0].tolist() == pytest.approx([119] * 3, abs=2)


@pytest.mark.parametrize("source", [None, b"\x89PNG", [[0] * 40] * 40])
def test_what_is_no_image_is_told_what_is(source):
    with pytest.raises(ImageError, match="expected a path"):
        load_image(source)


def test_transparency_is_laid_on_white():
    left = np.indices((40, 40))[1] < 20
    black, alpha = np.zeros((40, 40), np.uint8), np.where(left, 0, 255).astype(np.uint8)
    keyed = Image.fromarray(left.astype(np.uint8) * 7)
    files = [
        saved(np.dstack([black, black, black, alpha]), "PNG"),
        saved(np.dstack([black, alpha]), "PNG"),
        saved(keyed, "PNG", transparency=7),
        saved(keyed.convert("P"), "PNG", transparency=7),
        saved(left.astype(np.uint16) * 7, "PNG", transparency=7),
    ]
    for content in files:
        assert np.array_equal(load(content), np.dstack([left] * 3) * 255)
    assert (load_image(np.full((40, 40, 4), (0, 0, 0, 51), np.uint8)) == 204).all()


@pytest.mark.parametrize(
    "source",
    [Image.fromarray(PHOTO), PHOTO / 255, deep(PHOTO), PHOTO.astype(int), np.asfortranarray(PHOTO)],
)
def test_images_in_memory_are_read_by_their_type(source):
    assert np.array_equal(load_image(source), PHOTO)


def test_a_reduced_image_is_the_same_from_any_file_and_is_not_reduced_again():
    large = saved(data.coffee(), "JPEG")
    reduced = load(large, max_side=90)
    assert reduced.shape == (60, 90, 3)
    assert np.array_equal(reduced, load(encode_png(load(large)), max_side=90))
    assert np.array_equal(reduced, load(encode_png(reduced), max_side=90))


REFUSED = (
    {
        "empty": (b"", "not a readable"),
        "text": (b"image,score\n", "not a readable"),
        "PostScript": (saved(PHOTO, "EPS"), r"not a readable format \(PostScript\)"),
        "SVG": (b'<?xml version="1.0"?>\n<!-- drawn -->\n<svg width="9"/>', "SVG"),
        "Canon's raw file": (b"II*\0\x10\0\0\0CR\2\0" + bytes(99), "camera raw"),
        "too long": (png_claiming(200_000, 10), "100,000 pixels for a side"),
        "too much memory": (
            saved(PHOTO, "JPEG", progressive=True).replace(b"\0\x3c\0\x50", b"\x3a\x98" * 2, 1),
            "200 megapixels for a file of this kind",
        ),
        "tiny": (saved(PHOTO[:31, :32], "PNG"), "too small: 32 x 31"),
        "a thread once reduced": (
            saved(np.zeros((1, 3000), np.uint8), "PNG"),
            "1000 x 1 pixels once",
        ),
        "over the limit": (png_claiming(16_000, 16_000), "250 megapixels"),
        "far over the limit": (png_claiming(10**6, 10**6), "250 megapixels"),
        "largest camera, with no data": (png_claiming(19_200, 12_800)[:45], "damaged"),
        "raw file's preview": (saved(PHOTO, "TIFF", tiffinfo={254: 1}), "preview"),
        "TIFF with text for an offset": (
            saved(PHOTO, "TIFF").replace(b"\x11\x01\x04\x00", b"\x11\x01\x02\x00", 1),
            "damaged",
        ),
        "floats of unknown scale": (saved(GRAY.astype(np.float32), "TIFF"), "no known scale"),
    }
    | {
        kind: (saved(PHOTO, kind), name)
        for kind, name in {
            "PDF": "PDF",
            "ICO": "ICO",
            "PCX": "PCX",
            "TGA": "TGA",
            "JPEG2000": "2000",
        }.items()
    }
    | {
        f"half a {kind}": (content[: len(content) // 2], "damaged or truncated|not a readable")
        for kind in ("JPEG", "PNG", "BMP", "GIF", "TIFF", "WEBP", "AVIF")
        for content in [saved(PHOTO, kind)]
    }
)


@pytest.mark.parametrize("kind", REFUSED)
def test_a_bad_file_is_refused_with_its_reason(kind):
    content, reason = REFUSED[kind]
    with pytest.raises(ImageError, match=reason):
        load(content, max_side=1000)


@pytest.mark.parametrize(
    ("array", "reason"),
    [
        (PHOTO.transpose(2, 0, 1), "shape"),
        (np.zeros(5000), "shape"),
        (np.zeros((0, 0, 3)), "too small"),
        (PHOTO.astype(float), "no known scale"),
        (np.full((40, 40), np.nan), "no known scale"),
    ],
)
def test_a_bad_array_is_refused_with_its_reason(array, reason):
    with pytest.raises(ImageError, match=reason):
        load_image(array)


@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow's, on damaged metadata
@pytest.mark.parametrize("kind", ["PNG", "BMP", "TIFF", "WebP", "animated GIF", "JPEG tagged sRGB"])
@given(st.integers(0, 150), st.integers(0, 255))
def test_a_damaged_header_gives_pixels_or_a_refusal(kind, place, byte):
    content = bytearray(EQUIVALENT[kind][0])
    content[place] = byte
    try:
        pixels = load(content)
    except ImageError:
        return
    assert (pixels.dtype, pixels.shape[2]) == (np.uint8, 3)


def test_a_png_holds_the_pixels_tagged_as_srgb_and_no_other_metadata():
    image = Image.open(io.BytesIO(encode_png(PHOTO)))
    assert np.array_equal(image, PHOTO)
    assert image.info == {"srgb": 0}


def test_a_fingerprint_tells_apart_one_level_and_one_shape():
    changed = PHOTO.copy()
    changed[-1, -1, -1] ^= 1
    assert fingerprint(np.asfortranarray(PHOTO)) == fingerprint(PHOTO)
    assert len({fingerprint(p) for p in (PHOTO, changed, PHOTO.reshape(80, 60, 3))}) == 3


def heic(*pictures, **options):
    file, container = io.BytesIO(), pillow_heif.HeifFile()
    for pixels in pictures:
        container.add_from_pillow(Image.fromarray(pixels))
    container.save(file, quality=-1, chroma=444, **options)
    return file.getvalue()


@pytest.mark.parametrize(
    ("stored", "options"),
    [
        (PHOTO, {}),
        (np.rot90(PHOTO), {"exif": exif(6).tobytes()}),
        (PHOTO[..., ::-1], {"icc_profile": SWAPPED}),
        (np.dstack([PHOTO, np.full_like(GRAY, 255)]), {}),
    ],
)
def test_a_phones_heic_is_upright_and_in_its_colours(stored, options):
    assert abs(load(heic(stored, **options)).astype(int) - PHOTO).max() <= 2


def test_a_heic_gives_its_primary_picture_or_a_refusal():
    assert abs(load(heic(~PHOTO, PHOTO, primary_index=1)).astype(int) - PHOTO).max() <= 2
    with pytest.raises(ImageError, match="damaged or truncated"):
        load(heic(PHOTO)[:-900])
    with pytest.raises(ImageError, match=r"HDR picture \(HLG\)"):
        load(heic(PHOTO, color_primaries=9, transfer_characteristics=18))


@given(st.integers(40, 700), st.integers(40, 700), st.integers(1, 8), st.sampled_from([0, 64, 99]))
def test_working_in_strips_changes_no_pixel(width, height, orientation, max_side):
    rgba = np.random.default_rng(width).integers(0, 256, (height, width, 4), np.uint8)
    stored = Image.fromarray(rgba)
    stored.info["exif"] = exif(orientation).tobytes()
    whole = ImageOps.exif_transpose(stored)
    whole = Image.composite(whole.convert("RGB"), Image.new("RGB", whole.size, "white"), whole)
    scale = min(1, (max_side or 700) / max(whole.size))
    size = [round(side * max_side / max(whole.size)) if scale < 1 else side for side in whole.size]
    # Pillow filters the columns first if they shrink by much more than the rows.
    assume(size[0] * size[1] >= 1024 and whole.height < 1.5 * whole.width)
    with (
        mock.patch("intricacy.images.normalising.STRIP_PIXELS", 5000),
        mock.patch("intricacy.images.common.WHOLE_PIXELS", 0),
    ):
        pixels = load_image(stored, max_side)
    assert np.array_equal(pixels, whole.resize(size, Image.Resampling.LANCZOS, reducing_gap=3))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_pillows_limit_for_the_process_does_not_apply(kind, monkeypatch):
    content = saved(GRAY > 99, kind, compression="group4")
    expected = load(content)
    monkeypatch.setattr(Image, "MAX_IMAGE_PIXELS", 100)
    assert np.array_equal(load(content), expected)


UNTOUCHED_PROCESS = """
import csv, logging, os, pkgutil, warnings
import cv2, matplotlib.figure, numba, numpy, scipy.stats, threadpoolctl
from PIL import Image, ImageFile

def settings():
    return dict(
        pillow=(Image.MAX_IMAGE_PIXELS, ImageFile.LOAD_TRUNCATED_IMAGES, "HEIF" in Image.OPEN),
        filters=[rule for rule in warnings.filters if rule[0] == "error" or not rule[1]],
        environment=dict(os.environ), plots=repr(matplotlib.rcParams), floats=numpy.geterr(),
        threads=cv2.getNumThreads(), numba=numba.config.CACHE_DIR, csv=csv.field_size_limit(),
        logging=(logging.root.level, logging.root.handlers[:]),
    )

before = settings()
import intricacy
for module in pkgutil.walk_packages(intricacy.__path__, "intricacy."):
    __import__(module.name)
intricacy.measure(numpy.eye(64), ["colors"])
print([name for name, value in settings().items() if value != before[name]])
"""


def test_importing_the_library_changes_no_setting_of_the_process():
    assert subprocess.check_output([sys.executable, "-c", UNTOUCHED_PROCESS]).strip() == b"[]"


def test_pictures_wait_for_memory_that_others_hold():
    with ThreadPoolExecutor(1) as other_thread:
        with memory.reserved(memory.MAX_BYTES):
            waiting = other_thread.submit(load, JPEG)
            assert not wait([waiting], timeout=0.2).done
        assert np.array_equal(waiting.result(), DECODED)


def test_running_out_of_memory_is_a_refusal(monkeypatch):
    monkeypatch.setattr(Image.core, "new", mock.Mock(side_effect=MemoryError))
    with pytest.raises(ImageError, match="too large for the memory"):
        load(JPEG)
