"""Files in the layouts of real ones, through the command. pandas computed each expected.csv."""

import io
import json
import shlex
import shutil
import sys
from pathlib import Path

import pandas as pd
import pytest

from intricacy.cli import main
from tests import manual

CASES = Path(__file__).parent / "cases"


@pytest.fixture
def run(monkeypatch, capsys):
    monkeypatch.chdir(CASES)

    def command(arguments):
        monkeypatch.setattr(sys, "argv", ["intricacy", *shlex.split(arguments)])
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code, *capsys.readouterr()

    return command


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ("dates-in-wide-table/wide.csv", "not read as ratings: TIME_start"),
        ("excel-two-row-header/book.xlsx", "4 columns (1, 2, 3, 4)"),
        ("excel-two-row-header/book2.xlsx", "4 columns (p1, p2, p3, p4)"),
        ("excel-two-row-header/title.xlsx", "sheet 'Sheet'"),
        ("gorilla-export/task.csv", "Gorilla"),
        ("gorilla-export/task_media.csv", "is not 'response_slider_endValue'"),
        ("ignore-column-on-long-table/long.csv --exclude-participant p4", "remain of p4"),
        ("jspsych-export/all.csv", "jsPsych"),
        ("jspsych-export/likert.csv", "rating from 'response.Q0'"),
        ("labelled-scale-points/wide.csv", "24 ratings by 4 participants, from 1 to 7"),
        ("missing-code-minus-99/long.csv --missing -99", "Gaps: "),
        ("missing-code-minus-one/wide.csv --missing -1", "Gaps: 5"),
        ("mturk-rejected-work/batch.csv", "'Rejected'. No ratings remain of p5"),
        ("no-id-column/wide.csv", "not read as ratings: gender, age"),
        ("one-file-per-participant/data", "Read 4 files (PsychoPy"),
        ("one-file-per-participant/joined.csv", "a copy of the header"),
        ("qualtrics-export/export.csv", "Qualtrics"),
        ("qualtrics-export/utf16.tsv", "CSV in utf-16"),
        ("sav-and-mat/ratings.sav", "SPSS"),
        ("summary-columns-as-raters/ci.csv", "not read as ratings: MOS, CI, N"),
        ("summary-columns-as-raters/var.csv", "not read as ratings: MOS, var"),
        ("survey-columns-as-images/survey.csv", "6 images"),
        ("total-row-in-long-table/long.csv", "row 26: left out, as 'participant' is 'Total'"),
        ("two-questions-per-image/long.csv --where question=complexity", "is not 'complexity'"),
        ("two-questions-per-image/long.csv --where question!=liking", "is 'liking'"),
        ("two-sheets/book.xlsx --sheet complexity", "sheet 'complexity'"),
        ("unnamed-first-column/wide.csv", "image from 'column 1'"),
        ("windows-csv/long.csv", "CSV in cp1252"),
    ],
)
def test_a_file_is_scored_as_pandas_scores_its_clean_twin(run, arguments, said):
    code, out, err = run(f"scores {arguments} --estimator zscore")
    assert code == 0
    wanted = pd.read_csv(CASES / arguments.partition("/")[0] / "expected.csv")
    scores = pd.read_csv(io.StringIO(out))[wanted.columns]
    pd.testing.assert_frame_equal(scores, wanted, atol=1e-4, check_dtype=False)
    assert said in err


@pytest.mark.parametrize(
    "arguments",
    [
        "no-id-column/wide2.csv",
        "qualtrics-export/one_header.csv",
        "same-question-every-image/form.csv",
        "sav-and-mat/ratings.mat --layout images-in-rows",
        "unnamed-first-column/matrix.csv --layout images-in-rows",
    ],
)
def test_images_with_other_names_keep_their_place(run, arguments):
    document = json.loads(run(f"scores {arguments} --json")[1])
    means = {row["image"]: row["mean_rating"] for row in document["scores"]}
    assert [means[name] for name in document["read"]["examples"]] == [2, 6.5, 5]
    assert (document["read"]["participants"], len(means)) == (4, 6)


LONG = "ignore-column-on-long-table/long.csv"
WIDE = "unnamed-first-column/wide.csv"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing-code-minus-99/long.csv", "give --missing -99"),
        ("missing-code-minus-one/wide.csv", "give --missing -1"),
        ("means-table-as-ratings/norms.csv", "is a table of means"),
        ("two-questions-per-image/long.csv", "--where question=complexity"),
        ("two-sheets/book.xlsx", "give --sheet complexity or --sheet liking"),
        ("unnamed-first-column/matrix.csv", "--layout images-in-rows"),
        ("sav-and-mat/ratings.mat", "--layout images-in-rows"),
        ("stray-cell/book.xlsx", "AU1048576"),
        (f"{LONG} --ignore-column p4", "give --exclude-participant p4"),
        (f"{LONG} --exclude-participant p9", "correct --exclude-participant"),
        (f"{LONG} --missing -1", "correct --missing"),
        (f"{LONG} --label high=7", "correct --label"),
        (f"{LONG} --where participant=p9", "correct --where"),
        (f"{LONG} --where question=x", "no column named 'question'"),
        (f"{LONG} --where question", "COLUMN=VALUE"),
        (f"{LONG} --sheet one", "correct --sheet"),
        (f"{LONG} --repeats retest", "correct --repeats"),
        (f"{LONG} --repeats separate", "correct --repeats"),
        (f"{LONG} --columns 'p*'", "correct --columns"),
        (f"{LONG} --scale 1 5", "outside the scale of 1 to 5"),
        (f"{LONG} --estimator p913 --outlier-sd 3", "no effect"),
        (f"{LONG} {LONG}", "given twice"),
        (f"{WIDE} --repeats separate", "correct --repeats"),
        (f"{WIDE} --ignore-column p9", "correct --ignore-column"),
        (f"{WIDE} --layout images-in-rows --rating-column p1", "correct --rating-column"),
        ("two-sheets/book.xlsx --encoding cp1252", "correct --encoding"),
        ("windows-csv/long.csv --encoding utf-8", "cannot be read as utf-8"),
        ("one-file-per-participant/data -o one-file-per-participant/data/s.csv", "outside"),
    ],
)
def test_what_is_unsettled_or_has_no_effect_is_refused_with_the_option(run, arguments, message):
    code, out, _ = run(f"scores {arguments}")
    assert message in code
    assert out == ""


def test_the_report_reads_as_scores_does(run, tmp_path):
    page = shlex.quote(str(tmp_path / "r.html"))
    norms = f"report means-table-as-ratings/norms.csv -o {page}"
    assert "--score-column complexity_mean" in run(norms)[0]
    assert "on a table of scores" in run(f"{norms} --score-column liking_mean --outlier-sd 3")[0]
    assert "--seed has no effect" in run(f"{norms} --seed 1")[0]
    code, _, err = run(f"report one-file-per-participant/data --exclude-participant p2 -o {page}")
    assert code == 0
    assert "18 ratings by 3 participants" in err


def test_the_manuals_examples_run(run, tmp_path, monkeypatch, capsys):
    page = "docs/reading-files.md"
    shutil.copy(CASES / "qualtrics-export/utf16.tsv", tmp_path / "survey.csv")
    shutil.copy(CASES / "unnamed-first-column/matrix.csv", tmp_path)
    data = shutil.copytree(CASES / "one-file-per-participant/data", tmp_path / "data")
    (data / "p5.csv").write_text("image,slider.response,participant\nharbour.png,-1,p5")
    monkeypatch.chdir(tmp_path)
    runs = [
        run(line.partition(" ")[2]) for line in manual.example(page, "sh", "scores").splitlines()
    ]
    assert [code for code, *_ in runs] == [0, 0, 0]
    assert runs[0][2].startswith(manual.example(page, "text", "Read"))
    exec(manual.example(page, "python", "understand"), {})
    assert "18 ratings by 3 participants" in capsys.readouterr().out
