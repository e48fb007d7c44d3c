import pytest

from intricacy import InputError
from intricacy.models.measure_table import read_inputs, size_limit
from intricacy.tables import read_table


@pytest.fixture
def table(tmp_path):
    def table(columns, *rows):
        path = tmp_path / "measures.csv"
        path.write_text(f"image,{columns}\n" + "".join(f"a.png,{row}\n" for row in rows))
        return read_table(path, ["image"])

    return table


@pytest.mark.parametrize(
    ("columns", "row", "wanted", "limit"),
    [
        ("width,height,max_side", "300,512,512", None, 512),
        ("width,height,max_side", "3000,2000,0", None, 0),
        ("width,height,max_side", "300,400,512", 1024, 1024),  # too small for either to reduce it
        ("width,height,max_side", "300,400,0", 400, 400),
        ("width,height", "300,400", None, 1024),
        ("width,height", "2048,400", None, 2048),
        ("width,height", "12 cm,", None, 1024),
        ("colors", "7", 600, 600),
    ],
)
def test_a_limit_is_read_or_accepted(table, columns, row, wanted, limit):
    assert size_limit(table(columns, row), wanted) == limit


@pytest.mark.parametrize(
    ("columns", "rows", "wanted", "message"),
    [
        ("width,height,max_side", ["300,512,512"], 1024, "with --max-side 512"),
        ("width,height,max_side", ["1024,700,1024"], 0, "with --max-side 1024"),
        ("width,height,max_side", ["3000,2000,0"], 1024, "with --max-side 0"),
        ("max_side", ["512"], 1024, "with --max-side 512"),
        ("width,height", ["3000,2000"], 1024, "at 3000 pixels"),
        ("max_side", ["512", "1024"], None, "several size limits"),
    ],
)
def test_a_table_made_at_other_sizes_is_refused(table, columns, rows, wanted, message):
    with pytest.raises(InputError, match=message):
        size_limit(table(columns, *rows), wanted)


def test_thumbnails_follow_their_images_or_are_said_to_be_lacking(tmp_path):
    path, said = tmp_path / "measures.csv", []
    first, second = "A" * 192, "+" * 192
    path.write_text(f"image,colors,thumbnail\na,,\nb,1,{first}\nc,2,'{second}\n")
    assert read_inputs(path, ["colors"], None, said.append).fingerprints == [first, second]
    path.write_text(f"image,colors,thumbnail\nb,1,{first}\nc,2,c-small.png\n")
    assert read_inputs(path, ["colors"], None, said.append).fingerprints is None
    assert said[-1].endswith("as these have none: c.")


def test_rows_above_the_header_are_named_once(tmp_path):
    path, said = tmp_path / "measures.csv", []
    path.write_text("a,7\nimage,colors\nb,1\n")
    read_inputs(path, ["colors"], None, said.append)
    assert ["header is in row 2" in note for note in said] == [True]
