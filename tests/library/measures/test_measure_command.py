import csv
import io
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import weakref
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from PIL import Image
from skimage import data
from typer.testing import CliRunner

import intricacy
from intricacy.cli import build_app
from intricacy.images import DEFAULT_MAX_SIDE, find_images, fingerprint
from intricacy.measures import MEASURES, Measured, Refused, map_images, measure_files
from intricacy.models import FEATURES, perceptual_fingerprint
from tests import manual

PHOTO = data.astronaut()[:60, 150:230]
PAGE = "docs/measures.md"


@pytest.fixture
def photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder = Path("photos")
    (folder / "été 2020").mkdir(parents=True)
    Image.fromarray(PHOTO).save(folder / "harbour.png")
    Image.fromarray(PHOTO[::-1]).save(folder / "été 2020" / "B.BMP")
    return folder


def run(*arguments):
    return CliRunner().invoke(build_app(), ["measure", *map(str, arguments)])


def rows(result):
    return list(csv.DictReader(io.StringIO(result.stdout)))


def python(code, **environment):
    return subprocess.check_output(
        [sys.executable, "-B", "-c", code], env=os.environ | environment, text=True
    )


def test_a_folder_gives_a_row_per_image_with_the_library_s_values(photos):
    result = run(photos)
    first, second = rows(result)
    assert (result.exit_code, result.stderr) == (0, "")
    assert list(first) == [
        "image",
        *MEASURES,
        "width",
        "height",
        "max_side",
        *FEATURES,
        "thumbnail",
    ]
    assert (first["image"], second["image"]) == ("harbour.png", "été 2020/B.BMP")
    assert {name: float(first[name]) for name in MEASURES} == intricacy.measure(PHOTO)
    assert first["thumbnail"].lstrip("'") == perceptual_fingerprint(PHOTO)
    for jobs in (1, 4):  # With 4, each image has a core to spare.
        assert run(photos, "--jobs", jobs).stdout == result.stdout


@pytest.mark.parametrize(
    ("options", "size"),
    [
        ([], (DEFAULT_MAX_SIDE, 51)),
        (["--max-side", 500], (500, 25)),
        (["--max-side", 0], (2000, 100)),
    ],
)
def test_the_size_measured_is_recorded(tmp_path, options, size):
    Image.new("RGB", (2000, 100)).save(tmp_path / "wide.png")
    (row,) = rows(run(tmp_path / "wide.png", "--only", "colors, energy", *options))
    assert list(row) == ["image", "colors", "energy", "width", "height", "max_side"]
    assert (int(row["width"]), int(row["height"])) == size
    assert int(row["max_side"]) == (options[1] if options else DEFAULT_MAX_SIDE)


def test_the_extension_chooses_the_format(photos):
    for name in ("out.json", "out.xlsx"):
        assert run(photos, "--only", "colors", "-o", name).exit_code == 0
    header, first, _ = openpyxl.load_workbook("out.xlsx").active.values
    colors = len(np.unique(PHOTO.reshape(-1, 3) >> 4, axis=0))
    assert first == ("harbour.png", colors, 80, 60, DEFAULT_MAX_SIDE)
    assert json.loads(Path("out.json").read_bytes())[0] == dict(zip(header, first, strict=True))


def test_bad_images_are_named_and_the_rest_are_measured(photos):
    (photos / "cut.png").write_bytes((photos / "harbour.png").read_bytes()[:2000])
    Image.new("RGB", (8, 8)).save(photos / "icon.gif")
    result = run(photos)
    assert result.exit_code == 1
    assert len(rows(result)) == 2
    assert "cut.png: damaged or truncated" in result.stderr
    assert "icon.gif: too small: 8 x 8" in result.stderr


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--only", "colours"], "no measure 'colours'"),
        (["--max-side", "-1"], "at least 32"),
        (["-o", "out.docx"], "out.docx"),
        (["-o", "missing/out.csv"], "no folder missing"),
        (["-o", "photos"], "photos is a folder"),
        (["missing"], "no file or folder missing"),
    ],
)
def test_a_mistake_is_refused_before_any_work(photos, options, message):
    result = run(photos, "--maps", "maps", *options)
    assert isinstance(result.exception, intricacy.InputError)
    assert message in str(result.exception)
    assert not Path("maps").exists()


def test_maps_show_what_was_counted(photos):
    first, _ = rows(run(photos, "--maps", "maps"))
    edges = np.asarray(Image.open("maps/harbour.png.edges.png"))
    assert np.mean(edges == 0) == float(first["edge_density"]) > 0
    assert {file.name for file in Path("maps/été 2020").iterdir()} == {
        f"B.BMP.{kind}.png" for kind in ("edges", "regions", "clutter")
    }


def test_maps_among_the_images_are_not_measured_next_time(photos):
    Image.fromarray(PHOTO).save(photos / "rough.edges.png")
    first = run(photos, "--maps", photos / "maps")
    assert len(rows(first)) == 3
    assert run(photos).stdout == first.stdout


def test_maps_stay_in_their_folder_when_images_are_named_by_whole_paths(photos, tmp_path):
    shutil.copytree(photos, "copy")
    assert run(photos.absolute(), "photos/../copy", "--maps", "maps").exit_code == 0
    saved = list(tmp_path.rglob("*.edges.png"))
    assert len(saved) == 4
    assert all(file.is_relative_to(tmp_path / "maps") for file in saved)


def test_files_give_their_values_or_a_reason(photos):
    files = {"gone": Path("gone.png"), "here": photos / "harbour.png"}
    assert list(measure_files(files, ["energy"])) == [
        Refused("gone", "No such file or directory"),
        Measured("here", 80, 60, fingerprint(PHOTO), intricacy.measure(PHOTO, ["energy"])),
    ]


def test_only_the_images_being_measured_are_in_memory(photos):
    alive, started = weakref.WeakSet(), []

    def job(name, picture):
        alive.add(picture)
        started.append(name)
        picture.measure(["energy"])
        return len(alive)

    (file, _) = find_images([photos]).values()
    results = map_images(job, dict.fromkeys(map(str, range(100)), file), jobs=2)
    next(results)
    assert len(started) <= 16
    assert max(results) <= 2


def test_the_list_of_measures_and_the_help_load_nothing_heavy():
    code = (
        "import sys, intricacy.cli; from intricacy.measures import MEASURES;"
        "print({'numba', 'scipy', 'cv2', 'django'} & set(sys.modules))"
    )
    assert python(code) == "set()\n"


def test_compiled_code_is_kept_for_later_runs_and_never_in_the_package(tmp_path):
    package = shutil.copytree(
        Path(intricacy.__file__).parent,
        tmp_path / "install" / "intricacy",
        ignore=shutil.ignore_patterns("__pycache__"),
    )
    installed = set(package.rglob("*"))
    code = (
        "import sys, numpy, intricacy; from intricacy.measures import color;"
        "print(color.colors(numpy.eye(40)), len(color._mark_colors.stats.cache_hits),"
        "'django' in sys.modules)"
    )

    def run_with_home(home):
        folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(home))
        return python(code, PYTHONPATH=str(package.parent), NUMBA_CACHE_DIR="", **folders).split()

    assert run_with_home(tmp_path / "home") == ["2", "0", "False"]
    assert run_with_home(tmp_path / "home") == ["2", "1", "False"]
    (tmp_path / "not a folder").touch()
    assert run_with_home(tmp_path / "not a folder") == ["2", "0", "False"]
    assert set(package.rglob("*")) == installed


def test_the_manual_s_examples_run_and_it_lists_every_measure(photos):
    text = manual.page(PAGE)
    commands = re.findall(r"^intricacy measure (.*)$", text, re.MULTILINE)
    assert [run(*shlex.split(command, comments=True)).exit_code for command in commands] == [0] * 3
    (example,) = manual.examples(PAGE, "python")
    names = {}
    exec(example, names)
    assert names["values"] == intricacy.measure(PHOTO)
    assert [name for name, m in MEASURES.items() if f"| {m.symbol} | `{name}` |" not in text] == []
