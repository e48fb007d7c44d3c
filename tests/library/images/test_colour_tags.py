"""A file's colour tags give what Chromium shows of it."""

import base64
import io
import struct

import imagecodecs
import numpy as np
import pytest
from PIL import Image

from intricacy.images import ImageError
from tests.image_files import GRAY, PHOTO, difference, load, saved, with_chunks

PNG = saved(PHOTO, "PNG")
SRGB = struct.pack(">8I", 31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000)
PROPHOTO = struct.pack(">8I", 34570, 35850, 73470, 26530, 15960, 84040, 3660, 10)


def gamma(value):
    return struct.pack(">I", round(value * 100_000))


def cicp(primaries, curve, is_full_range=True):
    return bytes([primaries, curve, 0, is_full_range])


def avif(primaries, curve):
    return bytes(imagecodecs.avif_encode(PHOTO, level=100, primaries=primaries, transfer=curve))


def tagged_files():
    tags = [{"gAMA": gamma(value)} for value in (0, 0.43, 0.44, 0.45455, 0.47, 0.48, 0.556, 1)]
    tags += [{"gAMA": gamma(0.45455), "cHRM": SRGB}, {"gAMA": gamma(0.556), "cHRM": PROPHOTO}]
    tags += [{"cHRM": PROPHOTO}, {"gAMA": gamma(1), "sRGB": b"\0"}]
    tags += [{"cICP": cicp(1, curve)} for curve in (*range(1, 16), 17)]
    tags += [{"cICP": cicp(primaries, 13)} for primaries in (2, *range(4, 13), 22)]
    tags += [{"cICP": cicp(12, 13, False)}, {"cICP": cicp(1, 13), "gAMA": gamma(1)}]
    files = {str(chunks): with_chunks(PNG, **chunks) for chunks in tags}
    for name, png in {
        "gray": saved(GRAY, "PNG"),
        "palette": saved(Image.fromarray(PHOTO).quantize(), "PNG"),
    }.items():
        files[name] = with_chunks(png, gAMA=gamma(1))
    codes = [(1, curve) for curve in (1, 2, 4, 5, 6, 7, 8, 13, 14)]
    return files | {f"AVIF {c}": avif(*c) for c in [*codes, (2, 8), (12, 2), (12, 13), (9, 14)]}


@pytest.mark.browser
def test_chromium_shows_the_same_colours(page):
    files = tagged_files()
    sources = (f"data:image/png;base64,{base64.b64encode(c).decode()}" for c in files.values())
    images = "".join(f'<img style="display: block" src="{source}">' for source in sources)
    page.set_viewport_size({"width": 200, "height": 60 * len(files)})
    page.set_content(f'<body style="margin: 0">{images}')
    screen = np.asarray(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    errors = {
        name: int(difference(load(content), shown[:, :80]).max())
        for (name, content), shown in zip(files.items(), np.split(screen, len(files)), strict=True)
    }
    assert {name: error for name, error in errors.items() if error > 1} == {}


def test_sixteen_bits_of_linear_light_keep_their_shadows():
    """Chromium drops the low bytes first, and so shows bands."""
    encoded = PHOTO / 255
    light = np.where(encoded < 0.04045, encoded / 12.92, ((encoded + 0.055) / 1.055) ** 2.4)
    png = bytes(imagecodecs.png_encode(np.rint(light * 65535).astype(np.uint16)))
    assert np.array_equal(load(with_chunks(png, gAMA=gamma(1))), PHOTO)


@pytest.mark.parametrize(
    "content", [with_chunks(PNG, cICP=cicp(9, 16)), avif(9, 16)], ids=["PNG", "AVIF"]
)
def test_hdr_is_refused_by_name(content):
    with pytest.raises(ImageError, match=r"HDR picture \(PQ\)"):
        load(content)
