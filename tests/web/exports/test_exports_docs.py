import re

from intricacy_web.exports import metadata
from intricacy_web.results import read
from intricacy_web.results.models import Fit, Scoring
from tests import manual
from tests.factories import make_visit

PAGE = "docs/exports.md"


def test_the_pandas_example_leaves_out_the_excluded(study, fetch, tmp_path, monkeypatch, capsys):
    make_visit(study, [10])
    make_visit(study, [90], is_excluded=True)
    (tmp_path / "ratings.csv").write_bytes(fetch("ratings.csv"))
    monkeypatch.chdir(tmp_path)
    exec(manual.example(PAGE, "python", "pandas"), {})
    assert re.search(r"000\.png +10\.0", capsys.readouterr().out)


def test_the_pages_commands_are_those_of_an_archive(study, monkeypatch):
    scoring = Scoring(
        images=20, settings=vars(study), fit=Fit(kind=study.model_kind, seed=study.seed)
    )
    monkeypatch.setattr(read, "scoring", lambda study: scoring)
    commands = re.findall(r"^ *(intricacy .*)", manual.page(PAGE), re.M)
    assert len(commands) == 2
    assert re.findall(r"^ *(intricacy .*)", metadata.readme(study, True), re.M) == commands
