"""Formats, encodings, headers, several files, limits, and the description itself."""

import io
import json
import tracemalloc

import numpy as np
import openpyxl
import pytest
import scipy.io

from intricacy.errors import InputError
from intricacy.images.finding import IMAGE_SUFFIXES
from intricacy.tables import Description, grid, match_names, read_answers, understand
from tests.library.tables.support import (
    BY_IMAGE,
    GIVEN,
    IMAGES,
    LONG,
    entries,
    expected,
    read,
    saved,
    upload,
    ways,
)

HEADER = ["participant", "image", "rating"]
MATRIX = [row[1:] for row in BY_IMAGE]


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *((name, "cp1252") for name in ("Zoë", "Müller", "niño", "così", "Søren")),
        *(("Zoë", encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-le")),
        ("Екатерина", "cp1251"),
    ],
)
def test_the_encoding_is_found_and_named(name, encoding):
    people = [name, "p2", "p3", "p4"]
    reading = read(upload(saved(HEADER, *expected(people)).getvalue().decode().encode(encoding)))
    assert entries(reading.ratings) == expected(people)
    assert reading.summary.formats == [f"CSV in {encoding}"]


@pytest.mark.parametrize("delimiter", [",", ";", "\t", " "])
def test_a_bare_matrix_is_read_either_way_once_stated(delimiter):
    across = saved(*MATRIX, delimiter=delimiter)
    assert entries(read(across, layout="images-in-rows").ratings) == expected("1234", "123456")
    down = saved(*GIVEN.values(), delimiter=delimiter)
    assert entries(read(down, layout="participants-in-rows").ratings) == expected("1234", "123456")
    fewer = read(across, layout="images-in-rows", exclude=["2"]).ratings
    assert entries(fewer) == [entry for entry in expected("1234", "123456") if entry[0] != "2"]


def test_a_first_row_that_counts_could_be_a_header():
    file = saved([1, 2, 3, 4], *MATRIX)
    assert ways(file, layout="images-in-rows")[1] == {"header_row": ["1", "0"]}
    assert len(read(file, layout="images-in-rows", header_row=1).ratings) == 24
    assert len(read(file, layout="images-in-rows", header_row=0).ratings) == 28


def test_a_long_table_with_no_header_is_read_by_its_columns_places():
    stated = {"participant": "column 1", "image": "column 2", "rating": "column 3"}
    assert entries(read(saved(*LONG), **stated).ratings) == expected()


def test_two_questions_under_each_name_of_a_two_row_header():
    upper = ["participant", *(cell for image in IMAGES for cell in (image, ""))]
    rows = [[p, *(cell for v in row for cell in (8 - v, v))] for p, row in GIVEN.items()]
    file = saved(upper, ["", *["liking", "complexity"] * 6], *rows)
    assert entries(read(file).ratings) == expected()


def test_a_two_row_header_may_have_its_names_in_any_column():
    rows = [[*row[1:], row[0]] for row in BY_IMAGE]
    file = saved(["Group A", "", "Group B", "", "Image"], [*GIVEN, ""], *rows)
    assert entries(read(file).ratings) == expected()


def test_matlab_variables_are_sheets(tmp_path):
    path = tmp_path / "t.mat"
    scipy.io.savemat(path, {"busy": np.array(MATRIX), "nice": np.full((6, 4), np.nan), "n": 4})
    assert ways(path)[1]["sheet"] == ["busy", "nice"]
    ratings = read(path, sheet="busy", layout="images-in-rows").ratings
    assert entries(ratings) == expected("1234", "123456")
    scipy.io.savemat(path, {"study": {"n": 4}})
    assert "MATLAB file with no matrix" in ways(path)[0]
    assert "version 7.3" in ways(upload(b"MATLAB 7.3 MAT-file".ljust(124) + b"\0\2IM"))[0]


def test_a_folder_with_a_file_for_each_person(tmp_path):
    for person, row in GIVEN.items():
        pairs = [("Image", "Rating"), *zip(IMAGES, row, strict=True)]
        swapped = [(b.lower() if n == 0 else b, a) for n, (a, b) in enumerate(pairs)]
        (tmp_path / f"{person}.csv").write_bytes(
            saved(*(swapped if person == "p2" else pairs)).read()
        )
    (tmp_path / "p1.log").write_text("started")
    (tmp_path / "ages.csv").write_text("name,age\nann,20")
    reading = read(tmp_path)
    assert entries(reading.ratings) == expected([f"{person}.csv" for person in GIVEN])
    assert all(name in " ".join(reading.notes) for name in ("p1.log", "ages.csv"))

    (tmp_path / "p5.csv").write_text("image,rating\nharbour.png,x")
    assert ways(tmp_path)[0].startswith("p5.csv, row 2: 'x'")
    (tmp_path / "p5.csv").write_text("image,response\nharbour.png,3")
    assert "under 'response', and in other files under 'Rating'" in ways(tmp_path)[0]


def test_wide_files_with_other_raters_or_other_images_are_joined():
    header = ["image", *GIVEN]
    raters = [saved(*([r[0], *r[n : n + 2]] for r in (header, *BY_IMAGE))) for n in (1, 3)]
    images = [saved(header, *BY_IMAGE[n : n + 3]) for n in (0, 3)]
    assert entries(read(raters).ratings) == entries(read(images).ratings) == expected()


def test_files_run_together_with_columns_in_another_order_are_refused():
    file = saved(HEADER, *LONG, ["image", "participant", "rating"], [IMAGES[0], "p5", 1])
    assert "row 26: another header starts here" in ways(file)[0]


def test_a_header_of_8000_images_and_a_cell_with_a_whole_picture():
    names = [f"a_rather_long_name_{n:05}.png" for n in range(8000)]
    file = saved(["participant", *names], *([p, *(row * 1334)[:8000]] for p, row in GIVEN.items()))
    assert understand(file).summary.images == 8000
    file = saved([*HEADER, "note"], [*LONG[0], "x" * 200_000], *LONG[1:])
    assert entries(understand(file).ratings) == expected()


@pytest.mark.parametrize("far", ["XFD1048576", "A1048576"])
def test_a_stray_cell_is_named_and_does_not_block_another_sheet(far):
    book = openpyxl.Workbook()
    book.active["D1"], book.active[far] = "notes", "x"
    sheet = book.create_sheet("data")
    for row in (HEADER, *LONG):
        sheet.append(row)
    sheet["XFD1048576"].number_format = "0.0"  # a format alone fills no cell
    book.save(file := io.BytesIO())
    assert entries(read(file).ratings) == expected()
    assert far in ways(file, sheet="Sheet")[0]


def test_a_file_with_too_many_cells_is_refused_before_it_is_in_memory(tmp_path, monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 1000)
    (tmp_path / "t.csv").write_bytes(b"p,a,1\n" * 5_000_000)
    tracemalloc.start()
    message, peak = ways(tmp_path / "t.csv")[0], tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert "1,000 cells" in message
    assert peak < 10_000_000


def test_an_answer_has_a_longest_length():
    assert read_answers(saved(["participant", "answer"], ["p", "x" * 10_000])) == {
        "p": "x" * 10_000
    }
    with pytest.raises(InputError, match="row 2: the answer is longer than 10,000"):
        read_answers(saved(["participant", "answer"], ["p", "x" * 10_001]))


def test_a_name_matches_any_kind_of_image_and_an_address():
    assert all(match_names(["cat"], [f"cat{suffix}"]).pairs for suffix in IMAGE_SUFFIXES)
    assert match_names(["https://example.org/a/my%20cat.png?dl=1"], ["my cat.png"]).pairs


def test_the_preview_is_there_when_reading_stops():
    reading = understand(saved(["who", "what", "what"], *LONG))
    assert reading.problem
    assert reading.preview.columns == ["who", "what (column 2)", "what (column 3)", "(file)"]
    assert reading.preview.rows[0] == ["p1", "harbour.png", "2", "t.csv"]


def test_a_description_survives_json():
    stated = Description(header_row=0, where={"a": ["1"]}, labels={"low": 1}, scale=(0, 7))
    assert Description.from_json(json.loads(json.dumps(stated.to_json()))) == stated


@pytest.mark.parametrize(
    "document", [[], {"sheeet": "a"}, {"layout": "x"}, {"missing": "9"}, {"scale": [7, 1]}]
)
def test_a_wrong_description_is_refused(document):
    with pytest.raises(InputError):
        Description.from_json(document)
