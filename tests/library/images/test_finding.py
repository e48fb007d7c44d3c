import pytest
from PIL import Image

from intricacy import InputError
from intricacy.images import find_images


def make(folder, *names):
    for name in names:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (40, 40)).save(folder / name, "PNG")


def test_images_are_found_by_name_or_content_and_clutter_is_passed_over(tmp_path):
    make(tmp_path, "b.JPG", "a.dat", "no extension", "été/c d.png")
    make(tmp_path, "._b.JPG", ".thumbnails/b.png", "__MACOSX/b.png")
    for name in (".DS_Store", "Thumbs.db", "scores.xlsx", "broken.png", "phone.HEIC"):
        (tmp_path / name).write_bytes(b"\0\1 not an image")
    (tmp_path / "people.csv").write_text("BMI,age\n" + "22,30\n" * 20)
    (tmp_path / "ratings.csv").write_text("P1 P2 P3\n10 20 30\n")

    names = ["a.dat", "b.JPG", "broken.png", "no extension", "phone.HEIC", "été/c d.png"]
    assert list(find_images([tmp_path]).items()) == [(name, tmp_path / name) for name in names]


def test_a_file_has_its_own_name_and_is_listed_once(tmp_path):
    make(tmp_path, "a/1.png", "b/2.png")
    paths = [tmp_path / "b/2.png", tmp_path / "a", str(tmp_path / "a/1.png")]
    assert list(find_images(paths)) == ["2.png", "1.png"]


def test_images_that_would_share_a_name_keep_their_paths(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    make(tmp_path, "a/1.png", "b/1.png")
    assert list(find_images(["a", "b"])) == ["a/1.png", "b/1.png"]


def test_linked_folders_are_followed_but_not_in_circles(tmp_path):
    make(tmp_path, "study/1.png", "elsewhere/2.png")
    (tmp_path / "study/more").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "elsewhere/back").symlink_to(tmp_path / "study")
    assert list(find_images([tmp_path / "study"])) == ["1.png", "more/2.png"]


def test_a_missing_or_empty_folder_is_named(tmp_path):
    with pytest.raises(InputError, match=r"no file or folder .*typo"):
        find_images([tmp_path / "typo"])
    with pytest.raises(InputError, match="no images in"):
        find_images([tmp_path])


def test_no_file_is_passed_over_unnamed(tmp_path):
    make(tmp_path, "cat.png", "cat.png.edges.png")
    for name in ("figure.pdf", "icon.ico", "old.pcx", "cat.pdf"):
        Image.new("RGB", (40, 40)).save(tmp_path / name)
    for name in ("camera.hif", "odd.xyz", "Thumbs.db", *(f"{n}.csv" for n in range(7))):
        (tmp_path / name).write_text("unknown")
    told = []
    found = find_images([tmp_path], told.append)
    assert list(found) == ["camera.hif", "cat.png", "figure.pdf", "icon.ico", "old.pcx"]
    assert told == [
        "Passed over, as saved maps: cat.png.edges.png.",
        "Passed over, as another format of an image that is read: cat.pdf.",
        "Passed over, as not images: 0.csv, 1.csv, 2.csv, 3.csv, 4.csv, 2 more .csv, odd.xyz.",
    ]
