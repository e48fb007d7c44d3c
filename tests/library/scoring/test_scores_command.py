import io
import json
import subprocess
import sys

import pandas as pd
import pytest

from intricacy.cli import main
from intricacy.tables import read_score_table

TABLE = "clip;ann;bo;flat\na;1;2;5\nb;2;1;5\nc;3;4;5\nd;4;3;5\ne;5;6;5\nf;6;5;5\nlone;;;5\n"


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "r.csv").write_text(TABLE)

    def command(arguments):
        monkeypatch.setattr(sys, "argv", ["intricacy", "scores", *arguments.split()])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return command


def test_the_table_goes_to_standard_output_and_the_summary_beside_it(run):
    code, out, err = run("r.csv --image-column clip")
    assert code == 0
    assert out.startswith("image,n,outliers,score,mean_rating,ci_low,ci_high,mean,sd,count\n")
    assert pd.read_csv(io.StringIO(out)).mean_rating.tolist() == [1.5, 1.5, 3.5, 3.5, 5.5, 5.5]
    assert "Left out, as they gave every image the same rating: flat." in err
    assert "No usable rating, so no score: lone." in err
    assert "(Spearman-Brown): 0.906" in err  # r = 29 / 35, and 2r / (1 + r) = 29 / 32
    assert "Flagged as 'constant': flat." in err


def test_files_and_json(run):
    options = "--estimator p913 -o s.xlsx --participants-output p.csv --json"
    code, out, _ = run(f"r.csv --image-column clip {options}")
    document = json.loads(out)
    assert code == 0
    assert document["reliability"]["split_half"] == pytest.approx(29 / 32)
    assert [row["score"] for row in document["scores"]] == pytest.approx(
        [1.5, 1.5, 3.5, 3.5, 5.5, 5.5]
    )
    assert pd.read_excel("s.xlsx", engine="openpyxl").image.tolist() == list("abcdef")
    assert pd.read_csv("p.csv").inconsistency.tolist()[:2] == pytest.approx([0.5, 0.5])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("r.csv", "--image-column"),
        ("missing.csv", "missing.csv"),
        ("r.csv -o r.csv", "holds the ratings"),
        ("r.csv -o s.csv --participants-output ./s.csv", "a file of their own"),
        ("r.csv -o s.txt", "must end in"),
        ("r.csv --image-column clip --outlier-sd 0", "at least 1 SD"),
        ("flat.csv", "every participant gave every image the same rating"),
    ],
)
def test_bad_input_is_an_error_with_its_cause(run, tmp_path, arguments, message):
    (tmp_path / "flat.csv").write_text("image,a,b\nx,1,2\ny,1,2\nz,1,2")
    code, out, _ = run(arguments)
    assert message in code
    assert (out, (tmp_path / "r.csv").read_text()) == ("", TABLE)


def test_the_papers_scores_load_nothing_that_is_slow_to_import(tmp_path):
    (tmp_path / "r.csv").write_text(TABLE.replace("clip", "image"))
    program = ["-X", "importtime", "-c", "from intricacy_web.commands import main; main()"]
    command = [sys.executable, *program, "scores", "r.csv"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    slow = {"scipy.sparse", "scipy.stats", "pandas", "numba", "rich", "django"}
    assert loaded & {"numpy", *slow} == {"numpy"}


def test_a_run_that_fails_leaves_the_earlier_table(run, tmp_path, monkeypatch):
    def fail(ratings):
        raise MemoryError

    monkeypatch.setattr("intricacy.scoring.reliability_of", fail)
    (tmp_path / "s.csv").write_text("earlier")
    with pytest.raises(MemoryError):
        run("r.csv --image-column clip -o s.csv")
    assert (tmp_path / "s.csv").read_text() == "earlier"


def test_the_images_groups_go_with_their_scores_to_the_fit(run, tmp_path):
    groups = {"c": "cat", "a": "cat", "d": "", "b": "dog"}
    rows = [
        f"{person},{image},{(at * step) % 7},{group}"
        for step, person in enumerate(["ann", "bo", "cy"], 1)
        for at, (image, group) in enumerate(groups.items())
    ]
    (tmp_path / "g.csv").write_text("\n".join(["participant,image,rating,group", *rows]))
    _, out, _ = run("g.csv -o s.csv --json")
    assert read_score_table(tmp_path / "s.csv").groups == {"a": "cat", "b": "dog", "c": "cat"}
    assert [row["group"] for row in json.loads(out)["scores"]] == ["cat", "dog", "cat", None]
