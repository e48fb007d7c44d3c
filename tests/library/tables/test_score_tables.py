import pytest

from intricacy.errors import InputError
from intricacy.tables import read_score_table


def test_named_columns_and_groups(tmp_path):
    path = tmp_path / "mos.csv"
    path.write_text("pic,MOS,Group\na.png,1.5,cat\nb.png,2,cat\nc.png,3,\n")
    table = read_score_table(path, image="pic", score="mos")
    assert table.scores == {"a.png": 1.5, "b.png": 2, "c.png": 3}
    assert table.groups == {"a.png": "cat", "b.png": "cat"}
    with pytest.raises(InputError, match="no workbook"):
        read_score_table(path, image="pic", score="mos", sheet="One")
