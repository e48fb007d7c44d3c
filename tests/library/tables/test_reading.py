import io

import openpyxl
import pytest

from intricacy.errors import InputError
from intricacy.tables import formats, grid, read, read_answers, read_measures, read_scores

SCORES = {"a.png": 1.5, "b.png": -2.25}


def upload(content):
    file = io.BytesIO(content.encode() if isinstance(content, str) else content)
    file.name = "folder/t.csv"
    return file


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file := io.BytesIO())
    return upload(file.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        "image,score\na.png,1.5\nb.png,-2.25",
        "\ufeffimage,score\r\na.png,1.5\r\nb.png,-2.25\r\n",
        "image,score\ra.png,1.5\rb.png,-2.25\r",
        "image;score\na.png;1,5\nb.png;-2,25\n",
        "sep=;\nimage;score\na.png;1,5\nb.png;-2,25\n",
        'image,score\na.png,"1,5"\nb.png,"-2,25"\n',
        "image\tscore\na.png\t1.5\nb.png\t\N{MINUS SIGN}2.25\n",
        'Image , SCORE\n a.png , +1.5\n"b.png", "-225E-2"\n',
        "Scores, by image, of study 1\n\nimage,score\n\na.png,1.5\n,\nb.png,-2.25\n\n",
        "Study 1;;\n;;\n;score;image\n;1,5;a.png\n;-2,25;b.png\n",
        "image,score\na.png,1.5,,\nb.png,-2.25,\n",
        '"","image","score"\n"1","a.png",1.5\n"2","b.png",-2.25\n',
        '"A title\non two lines"\nimage,score,note\na.png,1.5,a 5" ruler\nb.png,-2.25',
        'note, image, score\n "one, ""two""", a.png, 1.5\nx, "b.png", -2.25',
        "file name,note,score\na.png,x,1.5\nb.png,,-2.25\n",
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(text):
    assert read_scores(upload(text)) == SCORES


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1,234", "0.5"], [1234, 0.5]),
        (["1.234", "7"], [1.234, 7]),
        (["1.234,5", "1 234,5"], [1234.5, 1234.5]),
        (["1,234.5", "1,234,567"], [1234.5, 1234567]),
    ],
)
def test_the_rest_of_the_table_settles_what_a_mark_means(cells, expected):
    text = f"image;score\na;{cells[0]}\nb;{cells[1]}"
    assert list(read_scores(upload(text)).values()) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("", "t.csv has no rows"),
        ("image,score\n", "t.csv has no rows"),
        ("image,mean\na,1", "no column named 'score'. Its columns are: image, mean"),
        ("image,score,Score\na,1,2", "more than one column named 'score'"),
        ("Title\nimage,score\n\na,1\nb,high", "row 5: 'high' under 'score' is not a number"),
        ("image,score\na,inf", "row 2: 'inf' .* not a number"),
        ("image,score\na,1_0", "row 2: '1_0' .* not a number"),
        ("image,score\na,1e999", "row 2: .* too large"),
        ("image;score\na;1,234\nb;7", "row 2: '1,234' .* decimals or thousands"),
        ("image;score\na;1,5\nb;1.234", "row 3: '1.234' .* decimals or thousands"),
        ("image,score\na,1,5", "row 2: there are more cells"),
        ('image,score\n"a,1\nb,2', "stray quote in line 2"),
        ('image,score\na,1\n"b,2\nc,3\n"d",4', "stray quote in line 3"),
        ("image,score\na,1,,\n\nb,2,,,,3", "row 4: there are more cells"),
        ("image,score\n,1", "row 2: the cell under 'image' is empty"),
        ("image,score\na,1\na,2", "row 3: 'a' is also in row 2"),
        ("image,score\na,\nb,NA", "every row has no score"),
        (b"%PDF-1.4\n\0\0", "is not text"),
        (b"PK\x03\x04 cut short", "not a readable XLSX"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(content, message):
    with pytest.raises(InputError, match=message):
        read_scores(upload(content))


def test_rows_passed_over_are_reported():
    notes = []
    assert read_scores(upload("image,score\na,1\nb,\na,1.0\nc\nTotal,2"), notes.append) == {"a": 1}
    assert notes == [
        "t.csv, row 6: left out, as 'image' is 'Total'.",
        "t.csv, rows 3, 5: left out, with no score.",
        "t.csv, row 4: a duplicate of an earlier row, counted once.",
    ]


def test_rows_that_were_sorted_above_the_header_are_reported():
    notes = []
    assert read_scores(upload("image,score\nzoo,3"), notes.append) == {"zoo": 3}
    assert read_scores(upload("a,1\nb,2\nimage,score\nzoo,3"), notes.append) == {"zoo": 3}
    assert notes == [
        "t.csv: the header is in row 3. The rows above it are left out, though they hold numbers."
    ]


def test_a_file_of_many_quoted_cells_is_read_whole():
    text = "image,score\n" + "".join(f'"{number},\n.","{number}"\n' for number in range(3000))
    assert list(read_scores(upload(text)).values()) == list(range(3000))


def test_of_two_sheets_with_no_known_column_neither_is_picked_in_silence():
    rows = [[None, "P1", "P2"], ["a.png", 1, 2]]
    with pytest.raises(InputError, match="'set1', 'set2'"):
        read.read_table(workbook(set1=rows, set2=rows), ["image"])


def test_the_sheet_with_the_columns_is_read():
    rows = [["Scores"], [], [None, "image", "score"], [None, 7, 0.1], [None, "b", "2,5"]]
    assert read_scores(workbook(notes=[["a", "b", "c", "d"]], data=rows)) == {"7": 0.1, "b": 2.5}


def test_two_sheets_with_the_columns_are_refused():
    rows = [["image", "score"], ["a", 1]]
    with pytest.raises(InputError, match="'raw', 'clean'"):
        read_scores(workbook(raw=rows, clean=rows))


def test_an_error_cell_is_not_taken_for_an_empty_one():
    with pytest.raises(InputError, match="row 3: '#DIV/0!'"):
        read_scores(workbook(data=[["image", "score"], ["a", 1], ["b", "#DIV/0!"]]))


def test_input_past_the_limits_is_refused(monkeypatch):
    monkeypatch.setattr(grid, "MOST_CELLS", 5)
    rows = [["image", "score"], ["a", 1], ["b", 2]]
    for file in (workbook(data=rows), upload("image,score\na,1\nb,2")):
        with pytest.raises(InputError, match="5 cells"):
            read_scores(file)
    monkeypatch.setattr(formats, "MOST_BYTES", 5)
    with pytest.raises(InputError, match="larger than"):
        read_scores(upload("image,score\na,1"))


def test_any_subset_of_the_measures_is_read():
    notes = []
    text = "image,Edge Density,colors,regions,other\na,0.1,5,,x\nb,0.2,,,y\nc,0.3,7,,z"
    names = ["colors", "contrast", "regions", "edge_density"]
    table = read_measures(upload(text), names, notes.append)
    assert (table.images, table.names) == (["a", "c"], ["colors", "edge_density"])
    assert table.values.tolist() == [[5, 0.1], [7, 0.3]]
    assert "regions" in notes[0]
    assert "row 3" in notes[1]
    with pytest.raises(InputError, match="none of the measures contrast"):
        read_measures(upload(text), ["contrast"])


def test_answers_keep_their_text():
    text = 'Participant,Answer\nP1,"colours; lines,\nand ""shapes"""\nP2,\nP3,\'-size'
    assert read_answers(upload(text)) == {
        "P1": 'colours; lines,\nand "shapes"',
        "P2": "",
        "P3": "-size",
    }
