import base64
import csv
import io
import re
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from skimage import data
from typer.testing import CliRunner

from intricacy.cli import build_app
from intricacy.errors import InputError
from intricacy.models import Estimate
from intricacy.report import Findings, figures, findings_from_files, formats, render
from intricacy.report.drawings import draw
from tests.report_text import rows_of, section, text_of

TITLE = "<script>alert(1)</script> $5 & {{ 7 * 7 }}"


@pytest.fixture(scope="module")
def findings(files):
    return findings_from_files(
        files / "ratings.csv",
        images=files / "images",
        measures=files / "measures.csv",
        answers=files / "answers.csv",
        participants=files / "people.csv",
        title=TITLE,
    )


@pytest.fixture(scope="module")
def report(findings):
    return render(findings)


def attachment(page, name):
    encoded = re.search(rf'download="{name}" href="data:[^,]*,([^"]*)"', page)[1]
    return base64.b64decode(encoded)


def run(*arguments):
    return CliRunner().invoke(build_app(), ["report", *map(str, arguments)], catch_exceptions=False)


def test_participants_add_up_and_only_the_retained_are_described(report):
    assert rows_of(report.html, "participants") == {
        "Started": ["10"],
        "Did not pass the colour-vision screening": ["2"],
        "Withdrew": ["1"],
        "Gave every image the same rating": ["1"],
        "Retained": ["6"],
        "Gender: woman": ["2"],
        "Gender: man": ["1"],
        "Gender not given": ["3"],
        "Mean age (SD)": ["30.0 (10.0)"],
        "Age range": ["20 to 40"],
        "Age not given": ["3"],
    }


def test_methods_claim_no_procedure_for_ratings_from_a_file(report):
    methods = text_of(section(report.html, "methods"))
    assert "each of the 20 images had 6 ratings" in methods
    assert "3 of the 11 measures" in methods
    assert "read from a table" in methods
    assert not re.search("consent|Ishihara|practice|slider|browser|chart", methods)


def test_suggestions_are_told_from_confirmed_codes(report):
    rows = rows_of(report.html, "criteria")
    assert rows["Quantity of details"][:4] == ["50%", "1", "1", "Edge density"]
    assert rows["Quantity of colours"] == ["0%", "0", "0", "Number of colours", "constant", ""]
    assert rows["Quantity of objects"][-2] == "not given"
    assert "For 2 of the 4 answers, the codes are only suggested" in text_of(report.html)
    assert "no scored ratings go with them: flat" in text_of(report.html)


def test_the_summary_follows_the_intervals(report):
    summary = text_of(section(report.html, "summary"))
    assert "predicts better than Feature Congestion" in summary
    assert "edge density, reaches" in summary
    assert "the model is not shown to do better" in summary
    assert "Every image has the same value of M10" in summary


def test_no_training_figure_stands_for_a_cross_validated_one(findings, monkeypatch):
    modelled = findings.modelled
    own, *rivals = modelled.comparison.contenders
    cv = {
        "pearson": Estimate(value=0.51, low=0.41, high=0.61),
        "spearman": Estimate(value=0.32, low=0.22, high=0.42),
    }
    own = own.model_copy(update={"train_pearson": 0.93, "cv": own.cv.model_copy(update=cv)})
    unsure = {"difference": Estimate(value=0.3, low=-0.01, high=0.6)}
    rows = (own, *(rival.model_copy(update=unsure) for rival in rivals))
    comparison = modelled.comparison.model_copy(update={"contenders": rows})
    for writer in ("to_svg", "to_pdf"):  # They take most of the time.
        monkeypatch.setattr(figures, writer, lambda figure: b"")
    page = render(replace(findings, modelled=replace(modelled, comparison=comparison))).html

    summary = text_of(section(page, "summary"))
    assert "correlate with the scores at r = .51, 95% CI [.41, .61]" in summary
    assert "On the images that it was fitted to, r = .93" in summary
    assert "predicts better" not in summary
    cells = [row[:3] for row in rows_of(page, "accuracy").values()]
    assert [".93", ".51 [.41, .61]", ".32 [.22, .42]"] in cells


def test_held_out_predictions_are_drawn_and_listed_as_such(findings, report):
    fit = findings.modelled.fit
    held_out = dict(zip(fit.names, fit.out_of_fold[0].tolist(), strict=True))
    rows = list(
        csv.DictReader(io.StringIO(attachment(report.html, "images.csv").decode("utf-8-sig")))
    )
    assert {row["image"]: float(row["cv_prediction"]) for row in rows} == held_out
    last = len(fit.out_of_fold)
    assert {
        row["image"]: (int(row[f"fold_{last}"]) - 1, float(row[f"cv_prediction_{last}"]))
        for row in rows
    } == dict(
        zip(fit.names, zip(fit.held_out_in[-1], fit.out_of_fold[-1], strict=True), strict=True)
    )
    panel = next(figure for name, figure in draw(findings) if name == "fit").axes[1]
    assert panel.lines[0].get_xdata().tolist() == list(held_out.values())


def test_sentences_are_spaced(report):
    assert not re.findall(r".{20}(?:[a-z)][.,][A-Z]| [.,;] ).{20}", text_of(report.html))


def test_bitmaps_in_an_svg_stay_light_and_true():
    smooth = np.asarray(Image.fromarray(data.astronaut()).resize((280, 280)))
    svg = figures.to_svg(figures.gallery(["1"], lambda _: smooth))
    packed = base64.b64decode(re.search(rb'base64,([^"]*)', svg)[1])
    assert len(packed) < smooth.size / 4
    assert (
        np.abs(np.asarray(Image.open(io.BytesIO(packed)).convert("RGB"), float) - smooth).mean() < 5
    )


def test_a_stable_weight_against_its_measures_direction_is_named(findings):
    modelled = findings.modelled
    against = modelled.weights["edge_density"].model_copy(
        update={"value": -1, "low": -1, "high": -0.5}
    )
    flipped = replace(modelled, fit=modelled.fit.model_copy(update={"weights": (against,)}))
    assert "edge_density" not in modelled.suppressors
    assert flipped.suppressors == ["edge_density"]


def test_holm_multiplies_by_the_tests_that_remain(findings):
    p = {"edge_density": 0.03, "contrast": 0.04, "colors": 0.001}
    comparison = findings.modelled.comparison
    rows = [row.model_copy(update={"p": p.get(row.name)}) for row in comparison.contenders]
    modelled = replace(
        findings.modelled, comparison=comparison.model_copy(update={"contenders": rows})
    )
    # The constant measure is no test, and a larger p is never corrected to a smaller one.
    assert modelled.holm == pytest.approx({"edge_density": 0.06, "contrast": 0.06})


def test_the_page_holds_every_file_and_calls_nobody(report):
    names = ["stimuli", "weights", "fit", "models", "measures"]
    expected = [f"figure-{n}-{name}.{x}" for n, name in enumerate(names, 1) for x in ("svg", "pdf")]
    assert list(report.figures) == expected
    assert all(attachment(report.html, name) == report.figures[name] for name in expected)
    assert set(re.findall(r'(?:src|href)="(#|[^":]*:?)', report.html)) == {"#", "data:"}
    assert "<script" not in report.html
    assert TITLE in text_of(report.html)


def test_scores_and_measures_are_joined_whatever_the_extension(report):
    table = attachment(report.html, "images.csv").decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [float(row["edge_density"]) for row in rows] == [int(row["image"]) / 100 for row in rows]
    assert [row["score"] for row in rows] == sorted((row["score"] for row in rows), key=float)


def test_a_simulated_export_is_labelled_on_the_page_and_in_each_figure(files, tmp_path):
    header, *rows = (files / "ratings.csv").read_text().splitlines()
    path = tmp_path / "ratings.csv"
    path.write_text("\n".join([f"{header},simulated", *(f"{row},TRUE" for row in rows)]))
    made = render(findings_from_files(path, measures=files / "measures.csv"))
    assert "Simulated study" in text_of(made.html)
    assert "were simulated by software" in text_of(section(made.html, "methods"))
    svgs = [content for name, content in made.figures.items() if name.endswith(".svg")]
    assert [b"Simulated data" in svg for svg in svgs] == [True] * 4


def test_rs1_gives_the_known_table_3_and_says_what_it_lacks(shared_data, tmp_path):
    folder, page = shared_data / "rs1", tmp_path / "rs1.html"
    run(folder / "scores.csv", "--measures", folder / "measures.csv", "-o", page)
    html = page.read_text(encoding="utf-8")
    found = [float(row[1]) for name, row in rows_of(html, "measures").items() if name[1].isdigit()]
    # From an independent least-squares fit of the logistic to the paper's data.
    known = [0.75, 0.65, 0.72, 0.76, 0.54, 0.67, 0.65, 0.37, 0.62, 0.34]
    assert found == pytest.approx(known, abs=0.0101)
    assert "Without the raw ratings" in text_of(html)
    assert "No values were given for M8 Number of regions, Feature Congestion" in text_of(html)
    assert section(html, "participants") is section(html, "reliability") is None
    assert len(list((tmp_path / "rs1-figures").iterdir())) == 8


def test_a_table_with_none_of_the_papers_measures_makes_a_ridge_report(files, tmp_path):
    clutter = tmp_path / "clutter.csv"
    clutter.write_text("image,feature_congestion\n" + "".join(f"{i:02},{i}\n" for i in range(20)))
    page = render(findings_from_files(files / "ratings.csv", measures=clutter, model="ridge")).html
    assert "For 20 images, the clutter measure Feature Congestion" in text_of(page)
    assert "best on its own" not in text_of(page)


def test_ratings_alone_make_a_report_and_clear_away_older_figures(files, tmp_path):
    old = tmp_path / "report-figures"
    old.mkdir()
    (old / "figure-2-fit.pdf").touch()
    (old / "figure-2-fit-edited.pdf").touch()
    result = run(files / "ratings.csv", "--estimator", "p913", "-o", tmp_path / "report.html")
    text = text_of((tmp_path / "report.html").read_text(encoding="utf-8"))
    assert "no models" in result.output
    assert "ITU-T P.913" in text
    assert "SD from its mean" not in text
    assert [file.name for file in old.iterdir()] == ["figure-2-fit-edited.pdf"]


def test_too_few_images_and_an_unreadable_one_cost_only_their_part(files, tmp_path):
    for name in ("00.png", "01.png"):
        (tmp_path / name).write_bytes((files / "images" / name).read_bytes())
    (tmp_path / "02.png").write_text("not an image")
    (tmp_path / "scores.csv").write_text("image,score\n00,1\n01,2\n02,3\n")
    given = findings_from_files(
        tmp_path / "scores.csv", images=tmp_path, measures=files / "measures.csv"
    )
    text = text_of(render(given).html)
    assert "At least 15 scored images are needed" in text
    assert "Left out 02.png" in text
    assert "2 of the 3 images" in text


def test_people_who_do_not_agree_get_no_ceiling(tmp_path):
    rng = np.random.default_rng(1)
    rows = [f"p{person},i{image},{rng.integers(100)}" for person in range(4) for image in range(20)]
    (tmp_path / "ratings.csv").write_text("\n".join(["participant,image,rating", *rows]))
    html = render(findings_from_files(tmp_path / "ratings.csv")).html
    assert "agree no more than chance" in text_of(html)
    assert rows_of(html, "reliability")["Ceiling for any predictor, Pearson's r"] == [
        formats.MISSING
    ]


def test_ten_thousand_images_are_listed_in_part_and_attached_whole():
    html = render(Findings("Large", {f"{i}.png": float(i) for i in range(10_000)})).html
    listed = list(rows_of(html, "stimuli"))[1:]
    assert (len(listed), listed[0], listed[-1]) == (150, "0.png", "9999.png")
    assert attachment(html, "images.csv").count(b"\n") == 10_001


@pytest.mark.parametrize(
    ("people", "reason"),
    [
        ("participant,status\np0,finished\n", "disagree on who finished"),
        ("participant,status\np0,done\n", "row 2: the status 'done'"),
        ("participant,age\np0,20\np1,-99\n", "row 3: -99 is no age"),
        ("participant,age\np0,20\np0,21\n", "row 3: 'p0' is also in row 2"),
        ("participant,height\np0,180\n", "none of the columns"),
    ],
)
def test_a_faulty_table_of_participants_is_refused(files, tmp_path, people, reason):
    (tmp_path / "people.csv").write_text(people)
    with pytest.raises(InputError, match=reason):
        findings_from_files(files / "ratings.csv", participants=tmp_path / "people.csv")


def test_the_page_cannot_overwrite_the_ratings(files):
    with pytest.raises(InputError, match=r"should end in \.html"):
        run(files / "ratings.csv", "-o", files / "ratings.csv")


def test_numbers_follow_journal_style():
    assert [formats.bounded(r) for r in (0.456, -0.05, -0.001, 1)] == [
        ".46",
        "\u2212.05",
        ".00",
        "1.00",
    ]
    assert [formats.percent(part, 1000) for part in (0, 1, 999, 1000)] == [
        "0%",
        "<1%",
        ">99%",
        "100%",
    ]


@pytest.mark.browser
def test_in_a_browser_the_figures_show_and_download(report, page, tmp_path):
    report.write(tmp_path / "report.html")
    page.set_viewport_size({"width": 390, "height": 800})
    page.goto((tmp_path / "report.html").as_uri())
    assert page.evaluate("[...document.images].filter(image => image.naturalWidth).length") == 5
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    with page.expect_download() as download:
        page.get_by_role("link", name="PDF").first.click()
    assert download.value.path().read_bytes() == report.figures["figure-1-stimuli.pdf"]


def test_a_range_has_a_true_minus_and_no_long_decimals():
    assert formats.span((-9.71544, 1000)) == "\N{MINUS SIGN}9.715 to 1,000"
