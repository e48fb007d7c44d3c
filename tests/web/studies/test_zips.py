import struct
import tracemalloc
import unicodedata
import zipfile
import zlib

import pytest
from django.core.files.base import ContentFile
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.images import unpacking
from intricacy_web.studies.images.adding import add_images
from tests.pictures import picture
from tests.web.studies.support import draft, image_file, zip_bytes


def add_zip(content):
    upload = add_images(draft(), [ContentFile(content, "Images.ZIP")])
    return [stimulus.name for stimulus in upload.added], dict(upload.refused)


def with_raw_name(raw, others=None):
    """zipfile flags any name beyond ASCII as UTF-8, which macOS and Windows do not."""
    stand_in = "?" * len(raw)
    return zip_bytes({stand_in: picture(1)} | (others or {})).replace(stand_in.encode(), raw)


def test_as_macos_makes_it():
    raw = unicodedata.normalize("NFD", "photos/città 北京.png").encode()
    litter = {"photos/": b"", "photos/.DS_Store": b"x", "__MACOSX/photos/._a.png": b"x"}
    assert add_zip(with_raw_name(raw, litter)) == (["città 北京.png"], {})


def test_as_windows_makes_it():
    others = {
        "photos\\Thumbs.db": b"x",
        "photos\\desktop.ini": b"x",
        "photos\\b\\c.png": picture(2),
    }
    content = with_raw_name("photos\\Müller.png".encode("cp437"), others)
    assert add_zip(content) == (["Müller.png", "b/c.png"], {})


@pytest.mark.parametrize("name", ["São João.jpg", "København.jpg", "Ångström.jpg", "niño.jpg"])
def test_names_in_the_code_page_of_western_windows(name):
    assert add_zip(with_raw_name(name.encode("cp850"))) == ([name], {})


def test_a_name_that_is_also_given_in_unicode():
    raw, name = "Москва.jpg".encode("cp866"), "Москва.jpg".encode()
    member = zipfile.ZipInfo("?" * len(raw))
    member.extra = struct.pack("<HHBI", 0x7075, 5 + len(name), 1, zlib.crc32(raw)) + name
    content = zip_bytes({member: picture(1)}).replace(b"?" * len(raw), raw)
    assert add_zip(content) == (["Москва.jpg"], {})


def test_a_table_beside_the_images_does_not_change_their_names():
    added, refused = add_zip(zip_bytes({"set/images/1.png": picture(1), "set/scores.csv": b"a,b"}))
    assert (added, list(refused)) == (["1.png"], ["set/scores.csv"])


def test_names_cannot_point_outside():
    members = {"../../a.png": picture(1), "/b.png": picture(2), "./c.png": picture(3)}
    assert add_zip(zip_bytes(members)) == (["a.png", "b.png", "c.png"], {})


def test_a_damaged_member_costs_only_itself():
    good, bad = picture(1), picture(2)
    members = {"good.png": good, "bad.png": bad, "inner.zip": zip_bytes({"a.png": good})}
    content = zip_bytes(members, zipfile.ZIP_STORED).replace(bad, bad[::-1])
    added, refused = add_zip(content)
    assert added == ["good.png"]
    assert refused["bad.png"] == "damaged inside the ZIP"
    assert "inside a ZIP" in refused["inner.zip"]


def with_header_field(content, offset, form, value):
    """Overwrite a field of the first entry in the central directory (PKWARE's APPNOTE, 4.3.12)."""
    patched = bytearray(content)
    struct.pack_into(form, patched, content.index(b"PK\x01\x02") + offset, value)
    return bytes(patched)


ONE = zip_bytes({"a.png": picture(1)})


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (ONE[:-30], "damaged or truncated"),
        (b"", "not a ZIP"),
        (zip_bytes({"empty/": b""}), "holds no images"),
        (with_header_field(ONE, 8, "<H", 1), "password"),
        (zip_bytes({"a.png": picture(1)}, zipfile.ZIP_BZIP2), "compression method"),
        (with_header_field(ONE, 24, "<I", 4_000_000_001), "4,000 MB"),
        (zip_bytes({f"{n}.png": b"" for n in range(10_001)}, zipfile.ZIP_STORED), "10,000"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_zip_is_refused_whole_and_the_rest_is_kept(content, reason):
    upload = add_images(draft(), [ContentFile(content, "a.zip"), image_file("b.png", 2)])
    [(name, said)] = upload.refused
    assert (name, len(upload.added)) == ("a.zip", 1)
    assert reason in said


def test_an_enormous_directory_is_not_read(monkeypatch):
    monkeypatch.setattr(unpacking, "MAX_DIRECTORY_BYTES", 1000)
    _, refused = add_zip(zip_bytes({f"{n}.png": b"" for n in range(100)}))
    assert "too many files" in refused["Images.ZIP"]


def test_a_member_that_lies_about_its_size_is_not_unpacked():
    bomb = with_header_field(zip_bytes({"a.png": bytes(40 * limits.MB)}), 24, "<I", 100)
    [entry] = unpacking.unpack(ContentFile(bomb, "a.zip"))
    tracemalloc.start()
    with pytest.raises(InputError, match="damaged"):
        entry.read()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 5 * limits.MB


@hypothesis_settings(max_examples=300)
@given(st.dictionaries(st.integers(0, 213), st.integers(0, 255), min_size=1, max_size=4))
def test_any_damage_is_a_refusal_or_harmless(damage):
    content = bytearray(zip_bytes({"a/b.png": b"x" * 99, "c.png": b"y"}))
    for position, value in damage.items():
        content[position % len(content)] = value
    try:
        read = [entry.read() for entry in unpacking.unpack(ContentFile(content, "a.zip"))]
    except InputError:
        read = []
    assert set(read) <= {b"x" * 99, b"y"}
