import codecs
import csv
import io
import json
from datetime import UTC, datetime

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

from intricacy.errors import InputError
from intricacy.tables import check_fits, csv_chunks, read_table, table_bytes, write_table

SIGNS = ("=", "+", "-", "@")
TEXTS = [
    *("=1+1", "+39 02", "-too busy", "@home", "'=quoted", "'tis", "007", "http://example.org"),
    *("café", "复杂", "מורכב", "🙂", 'a "b", c; d', "two\nlines", "_x0041_", "{=A1}"),
    "<r><t>markup</t></r>",
    "<r>&</r>",
    "a bell\x07 and a return\r inside",
    *("busy;=1+1", "busy\n=2+2", "a;'=b", "the list:\n - colours\n - edges"),
]


@pytest.mark.parametrize("extension", ["csv", "xlsx", "xls", "json"])
def test_text_and_numbers_survive_a_round_trip(tmp_path, extension):
    path = tmp_path / f"table.{extension}"
    write_table(path, ["text", "number"], [(text, -1.5) for text in TEXTS])
    table = read_table(path, ["text"])
    assert table.text(0) == TEXTS
    assert table.numbers(1).tolist() == [-1.5] * len(TEXTS)


@pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # of pandas' own call
@pytest.mark.parametrize("extension", ["xlsx", "xls"])
def test_pandas_reads_workbooks_as_written(extension):
    content = table_bytes(extension, ["text", "number"], [(text, -2) for text in TEXTS])
    frame = pd.read_excel(io.BytesIO(content), engine="calamine", dtype=object)
    assert frame.text.tolist() == TEXTS
    assert set(frame.number) == {-2}


def test_xlsx_holds_no_formula_and_no_link():
    content = table_bytes("xlsx", ["=header", "number"], [(text, -2) for text in TEXTS])
    sheet = openpyxl.load_workbook(io.BytesIO(content)).active
    assert {(cell.data_type, cell.hyperlink) for cell in sheet["A"]} == {("s", None)}
    assert {cell.data_type for cell in sheet["B"][1:]} == {"n"}


def test_csv_protects_text_but_not_negative_numbers():
    rows = [("=A1", -1), ("-1", -0.5), ("\t=A1", np.float64("nan")), ("复杂", np.int64(3))]
    content = table_bytes("csv", ["@a", "b"], rows)
    assert content == codecs.BOM_UTF8 + "'@a,b\n'=A1,-1\n'-1,-0.5\n\"'\t'=A1\",\n复杂,3\n".encode()
    assert pd.read_csv(io.BytesIO(content)).columns.tolist() == ["'@a", "b"]


def test_equal_values_of_different_types_keep_their_own_spelling():
    rows = [(True, "x"), (1, None), (1.0, "=y"), (float("inf"), 0)]
    assert table_bytes("csv", ["a", "b"], rows) == b"a,b\nTRUE,x\n1,\n1.0,'=y\n,0\n"


def test_ascii_csv_has_no_byte_order_mark():
    assert table_bytes("csv", ["a", "b"], [(True, None)]) == b"a,b\nTRUE,\n"


@pytest.mark.parametrize("extension", ["xlsx", "xls"])
def test_a_workbook_keeps_each_cells_own_type_and_an_empty_tables_header(extension):
    def read(rows):
        content = io.BytesIO(table_bytes(extension, ["a", "b"], rows))
        book = CalamineWorkbook.from_filelike(content)
        return book.get_sheet_by_index(0, load_merged_cells=False).to_python()

    cells = read([(1, None), (True, np.float32(0.5)), ("2", False), (float("inf"), "x")])
    assert cells[1:] == [[1, ""], [True, 0.5], ["2", False], ["", "x"]]
    assert [row[0] is True for row in cells[1:3]] == [False, True]
    assert read([]) == [["a", "b"]]


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
@given(st.lists(st.floats(-1e99, 1e99), min_size=1))
@example([0.1 + 0.2])
def test_every_bit_of_a_number_is_kept(extension, values):
    content = table_bytes(extension, ["name", "value"], [("x", value) for value in values])
    assert read_table(io.BytesIO(content)).numbers(1).tolist() == values


AWKWARD_TEXT = st.text("'=+-@\",;\t\n\ra1 ")


@pytest.mark.parametrize("separator", ",;\t")
@given(st.lists(AWKWARD_TEXT, min_size=1))
@example(["busy;=1+1", "busy\n=2+2", "busy\r\n@A1", "a\t+1", 'a;"=1+1"', "a; =1", " =1"])
def test_no_cell_is_a_formula_whichever_separator_splits_the_csv(separator, texts):
    """With another separator, a quote in the middle of a line opens nothing, as in Excel."""
    content = table_bytes("csv", ["name", "text", "more"], [("x", text, text) for text in texts])
    lines = csv.reader(io.StringIO(content.decode(), newline=""), delimiter=separator)
    assert not [cell for line in lines for cell in line if cell.lstrip(" ").startswith(SIGNS)]


def test_text_that_no_split_makes_a_formula_is_written_as_it_is():
    texts = ["a-b", "a; b", "1+1=2", "me@example.org", "l'été", "a,=b"]
    content = table_bytes("csv", ["text"], [(text,) for text in texts])
    assert pd.read_csv(io.BytesIO(content)).text.tolist() == texts


@pytest.mark.parametrize("filler", range(8180, 8208))
def test_an_emoji_survives_the_end_of_an_xls_record(filler):
    """A record holds 8,224 bytes. These lengths put its end on each byte of the second text."""
    texts = ["x" * filler, "🙂a🙂🙂b", "🙂" * 5000, "end"]
    content = table_bytes("xls", ["a", "b"], [(text, 1) for text in texts])
    assert read_table(io.BytesIO(content)).text(0) == texts


@given(st.lists(AWKWARD_TEXT.map(str.strip), min_size=1))
def test_csv_gives_back_any_text(texts):
    content = table_bytes("csv", ["number", "text"], list(enumerate(texts)))
    assert read_table(io.BytesIO(content), ["number", "text"]).text(1) == texts


def test_csv_streams_without_reading_ahead():
    rows = ((number, "a") for number in range(100_000))
    chunks = csv_chunks(["a", "b"], rows)
    assert next(chunks) + next(chunks)[:4] == b"a,b\n0,a\n"
    assert next(rows)[0] < 10_000


def test_json_is_valid_with_missing_values(tmp_path):
    row = ("é", np.float32("nan"), datetime(2026, 1, 2, tzinfo=UTC))
    write_table(tmp_path / "t.JSON", ["a", "b", "c"], [row])
    assert json.loads((tmp_path / "t.JSON").read_bytes()) == [
        {"a": "é", "b": None, "c": "2026-01-02T00:00:00+00:00"}
    ]


@pytest.mark.parametrize(("text", "reason"), [("[{", "not valid JSON"), ("[1]", "not a table")])
def test_other_json_is_not_read_as_a_table(tmp_path, text, reason):
    (tmp_path / "t.json").write_text(text)
    with pytest.raises(InputError, match=reason):
        read_table(tmp_path / "t.json")


def test_no_path_means_standard_output(capsysbinary):
    write_table(None, ["a", "b"], [("é", 1)])
    assert capsysbinary.readouterr().out == "a,b\né,1\n".encode()


def test_a_table_too_long_is_refused_and_the_old_file_kept(tmp_path):
    path = tmp_path / "t.xls"
    path.write_bytes(b"old")
    with pytest.raises(InputError, match=r"65,535 rows.*Use XLSX or CSV"):
        write_table(path, ["a"], [(None,)] * 65_536)
    assert path.read_bytes() == b"old"


def test_limits_are_those_of_the_formats():
    check_fits("xls", 65_535, 256)
    check_fits("xlsx", 1_048_575)
    check_fits("csv", 10**9)
    with pytest.raises(InputError, match="Use CSV instead"):
        check_fits("xlsx", 1_048_576)
    with pytest.raises(InputError, match="256 columns"):
        check_fits("xls", 1, 257)


@pytest.mark.parametrize("extension", ["xlsx", "xls"])
@pytest.mark.parametrize("text", ["a" * 32_768, "🙂" * 16_384], ids=["letters", "emoji"])
def test_text_too_long_for_a_cell_is_refused(extension, text):
    with pytest.raises(InputError, match=r"Row 2 .* 'answer'"):
        table_bytes(extension, ["answer"], [(text,)])


@pytest.mark.parametrize(("name", "reason"), [("t.txt", "must end in"), ("no/t.csv", "no folder")])
def test_a_bad_output_name_is_refused(tmp_path, name, reason):
    with pytest.raises(InputError, match=reason):
        write_table(tmp_path / name, ["a"], [])


def test_xlsx_does_not_lose_one_of_two_columns_of_the_same_name():
    with pytest.raises(InputError, match="a name of its own"):
        table_bytes("xlsx", ["a", "a"], [(1, 2)])
