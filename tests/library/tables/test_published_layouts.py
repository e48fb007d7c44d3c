"""Quirks of published files, with invented values."""

import io
import zipfile

import pytest
import xlwt

from tests.library.tables.support import (
    BY_IMAGE,
    GIVEN,
    IMAGES,
    LONG,
    STEMS,
    entries,
    expected,
    read,
    saved,
    upload,
    ways,
)
from tests.library.tables.test_tools import each, mturk, qualtrics


def test_a_matrix_for_each_image_does_not_mix_its_questions():
    def survey(first):
        liking = each("Q{}_2", "Rate it - Beauty", source="1234")
        return qualtrics(each("Q{}_1", f"Rate it - {first}") + liking)

    images = [f"Q{n}_1" for n in range(1, 7)]
    assert entries(read(survey("Complexity")).ratings) == expected(images=images)
    assert len(ways(survey("Detail"))[1]["columns"]) == 2


def test_norms_with_no_spreads_are_no_raters():
    header = ["Image", "Name agreement", "Familiarity", "Visual complexity", "H"]
    rows = [[image, *(value + 0.25 for value in values)] for image, *values in BY_IMAGE]
    assert "Visual complexity" in ways(saved(header, *rows))[1]["score"]


def test_votes_with_no_mean_are_no_raters():
    votes = [[14, 9, 2, 0, 0], [0, 5, 17, 4, 1], [0, 0, 3, 12, 8], [2, 15, 6, 1, 0]] * 3
    rows = [[f"{n}.png", *row] for n, row in enumerate(votes)]
    file = saved(["image", *(f"vote_{point}" for point in range(1, 6))], *rows)
    assert "counts of votes" in ways(file)[0]


def test_a_long_table_with_several_scales_is_not_a_row_for_each_person():
    rows = [[n, IMAGES.index(i) + 1, p[1], v, 8 - v, 30] for n, (p, i, v) in enumerate(LONG, 1)]
    file = saved(["", "Track", "id", "Calm", "Busy", "Age"], *rows)
    assert "looks like a long table" in ways(file)[0]
    assert len(read(file, participant="id", image="Track", rating="Busy").ratings) == 24


def test_the_raters_traits_tell_that_rows_are_people():
    images = [f"X00{n}" for n in range(6)]
    rows = [["female", 17.5 + n, *row] for n, row in enumerate(GIVEN.values())]
    file = saved(["rater_sex", "rater_age", *images], *rows, lineterminator="\r")
    assert entries(read(file).ratings) == expected("1234", images)


def test_one_hit_that_holds_all_the_images():
    images = [f"Answer.rate{n}" for n in range(1, 7)]
    file = mturk(["Answer.years", *images], [(p, int(p[1]), *row) for p, row in GIVEN.items()])
    assert entries(read(file).ratings) == expected(images=images)


GORILLA = ["Event Index", "Local Timezone", "Experiment Version", "Participant Private ID"]


def test_gorillas_questionnaire_in_short_form_counts_each_answer_once():
    header = [f"{stem}{twin}" for stem in STEMS for twin in ("", "-quantised")]
    rows = [[1, 1, 3, p, *(v + k for v in row for k in (0, 1))] for p, row in GIVEN.items()]
    file = saved([*GORILLA, *header], *rows, ["END OF FILE"])
    assert entries(read(file).ratings) == expected(images=STEMS)


@pytest.mark.parametrize(
    ("header", "value", "twin"),
    [
        (["Question Key"], ["{}"], ["{}-quantised"]),
        (
            ["Object Name", "Response Type", "Key"],
            ["{}", "response", "value"],
            ["{}", "response", "quantised"],
        ),
    ],
)
def test_gorillas_questionnaire_in_long_form(header, value, twin):
    rows = [
        [1, 1, 3, p, *(cell.format(image[:-4]) for cell in cells), v + shift]
        for p, image, v in LONG
        for shift, cells in enumerate([value, twin])
    ]
    file = saved([*GORILLA, *header, "Response"], *rows, ["END OF FILE"])
    assert ways(file)[1] == {"image": header[:1]}
    assert entries(read(file, image=header[0]).ratings) == expected(images=STEMS)


def test_an_id_that_some_rows_have_as_a_float_is_one_person():
    rows = [(p[1] + ".0" * (n % 2), image, v) for n, (p, image, v) in enumerate(LONG)]
    file = saved(["participant", "image", "rating"], *rows)
    assert entries(read(file).ratings) == expected("1234")
    assert len(read(file, exclude=["4"]).ratings) == 18


def ods(below=""):
    """With the empty cells and rows that LibreOffice adds to a formatted sheet."""

    def cell(value):
        kind = "string" if isinstance(value, str) else f'float" office:value="{value}'
        start = f'<table:table-cell office:value-type="{kind}">'
        return f"{start}<text:p>{value}</text:p></table:table-cell>"

    rest = '<table:table-cell table:number-columns-repeated="1000"/></table:table-row>'
    rows = "".join(
        f"<table:table-row>{''.join(map(cell, row))}{rest}"
        for row in (["image", *GIVEN], *BY_IMAGE)
    )
    rows += f'<table:table-row table:number-rows-repeated="30000">{rest}'
    if below:
        gap = '<table:table-cell table:number-columns-repeated="701"/>'
        rows += f"<table:table-row>{gap}{cell(below)}</table:table-row>"
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="S">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return upload(file.getvalue(), "t.ods")


def test_ods_is_read_and_its_stray_cell_is_named():
    assert entries(read(ods()).ratings) == expected()
    assert "ZZ30008" in ways(ods("x"))[0]


def test_the_stray_cell_of_an_xls_sheet_is_named():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, cells in enumerate((["image", *GIVEN], *BY_IMAGE)):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell)
    sheet.write(9999, 255, "x")
    book.save(file := io.BytesIO())
    assert "IV10000" in ways(file)[0]


@pytest.mark.parametrize(
    "people",
    [
        ["Max", "Anna", "Min", "Li"],
        ["AB", "SD", "MS", "TL"],
        ["A1SE3XQ7", "A2MS9QB4", "A3ID7KZ1", "AB5RT2W8"],
        ["a.min@example.org", "b@example.org", "c@uni.se", "d@example.org"],
    ],
)
def test_no_rater_is_lost_to_a_name_that_sounds_like_a_statistic(people):
    assert entries(read(saved(["image", *people], *BY_IMAGE)).ratings) == expected(people)


def test_the_lowest_and_highest_rating_are_no_raters():
    rows = [[*row, min(row[1:]), max(row[1:])] for row in BY_IMAGE]
    assert entries(read(saved(["image", *GIVEN, "Min", "Max"], *rows)).ratings) == expected()


def wide(images):
    return saved(["participant", *images], *([person, *row] for person, row in GIVEN.items()))


def test_an_image_whose_name_has_such_a_word_is_asked_about():
    images = ["date_palm", *STEMS[1:]]
    assert ways(wide(images))[1] == {"ignore": ["date_palm"], "columns": ["date_palm"]}
    assert entries(read(wide(images), columns=["*", "date_palm"]).ratings) == expected(
        images=images
    )


def test_images_called_simple_and_complex_keep_their_names():
    images = [f"{stem}_{kind}" for stem in STEMS[:3] for kind in ("simple", "complex")]
    assert entries(read(wide(images)).ratings) == expected(images=images)


def test_a_status_of_ones_own_is_not_that_of_qualtrics():
    header = ["participant", "image", "rating", "status", "progress", "finished"]
    assert entries(read(saved(header, *([*row, 1, 100, 1] for row in LONG))).ratings) == expected()
