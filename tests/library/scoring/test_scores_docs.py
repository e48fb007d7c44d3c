import doctest
import re

import pytest
from typer.testing import CliRunner

from intricacy.cli import build_app
from intricacy.scoring import estimators
from intricacy.tables import names, write_table
from tests import manual

PAGE = "docs/scores.md"


def test_the_pages_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    rows = [(f"{image}.png", image, 2 * image) for image in range(5)]
    write_table(tmp_path / "ratings.csv", ["image", "P1", "P2"], rows)
    for command in re.findall(r"^intricacy (.*)", manual.page(PAGE), re.M):
        assert CliRunner().invoke(build_app(), command).exit_code == 0
    assert {"scores.csv", "participants.xlsx"} < {path.name for path in tmp_path.iterdir()}
    exec(manual.example(PAGE, "python", "read_ratings"), {})
    assert capsys.readouterr().out.startswith("0.png -1.2649")  # -2 / sqrt(2.5)


@pytest.mark.parametrize("module", [estimators, names])
def test_docstring_examples_hold(module):
    results = doctest.testmod(module)
    assert results.attempted
    assert not results.failed
