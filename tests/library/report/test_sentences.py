"""What the report says of who counted, of the scores and of the codes is true of each study."""

from pathlib import Path

import pandas as pd
import pytest

from intricacy.errors import InputError
from intricacy.report import findings_from_files, render
from tests.report_text import rows_of, section, text_of

UNEQUAL_LISTS = Path(__file__).parents[1] / "scoring" / "unequal_lists" / "ratings.csv"


def page(table, **options):
    return render(findings_from_files(table, **options)).html


def methods(html):
    return text_of(section(html, "methods"))


@pytest.fixture
def export(files, tmp_path):
    """As a study exports its ratings: p4 and p5 are excluded, and `flat` cannot be scored."""
    ratings = pd.read_csv(files / "ratings.csv", dtype=str)
    ratings["included"] = ~ratings.participant.isin(["p4", "p5", "flat"])
    ratings.to_csv(tmp_path / "ratings.csv", index=False)
    return tmp_path / "ratings.csv"


def test_those_whom_the_ratings_mark_as_not_included_are_counted(export):
    html = page(export)
    assert "The data hold ratings by 7 participants. We left out 3 who had been set" in methods(
        html
    )
    assert "All of them" not in methods(html)
    assert "4 participants gave 80 ratings of 20 images, not counting 3 participants" in text_of(
        html
    )
    assert list(rows_of(html, "participants").values()) == [["7"], ["3"], ["4"]]


def test_the_table_of_participants_says_why_and_nobody_is_counted_twice(export, tmp_path):
    people = tmp_path / "people.csv"
    rows = [f"p{number},finished,{number == 5}," for number in range(6)]
    rows.append("flat,finished,FALSE,gave every image the same rating")
    people.write_text("\n".join(["participant,status,excluded,left_out", *rows]))
    counts = rows_of(page(export, participants=people), "participants")
    assert {reason.partition(" (")[0]: count for reason, [count] in counts.items()} == {
        "Started": "7",
        "Had been excluded by a researcher": "1",
        "Had been set aside": "1",
        "Gave every image the same rating": "1",
        "Retained": "4",
    }
    people.write_text(people.read_text() + "\nstranger,finished,FALSE,")
    with pytest.raises(InputError, match=r"disagree on who finished.*stranger"):
        page(export, participants=people)


def test_the_images_means_are_plain_means(shared_data):
    html = page(shared_data / "patterns" / "set1" / "ratings.csv")
    ratings = pd.read_csv(shared_data / "patterns" / "set1" / "ratings.csv").sort_values("trial")
    plain = ratings.drop_duplicates(["participant", "image"]).groupby("image").rating
    means, sds = plain.mean(), plain.std()
    assert f"means run from {means.min():.1f} to {means.max():.1f}" in text_of(html)
    assert {name: row[2:5] for name, row in rows_of(html, "stimuli").items() if name in means} == {
        name: [f"{means[name]:.1f}", f"{sds[name]:.1f}", "20"] for name in means.index
    }


def test_the_methods_name_the_adjustment_only_where_it_was_made(files):
    adjustment = "we added a step to their method"
    assert adjustment in methods(page(UNEQUAL_LISTS))
    assert adjustment not in methods(page(files / "ratings.csv"))
    for estimator in ("zscore", "p913"):
        assert adjustment not in methods(page(UNEQUAL_LISTS, estimator=estimator))


def test_a_ceiling_that_is_held_back_says_why():
    assert "No ceiling" not in text_of(page(UNEQUAL_LISTS))
    text = text_of(page(UNEQUAL_LISTS, estimator="zscore"))
    assert "No ceiling is given, as the scores are not on one scale" in text
    assert "plain z-scores erase that difference" in text
    assert "chance" not in text


@pytest.mark.parametrize(
    ("rows", "in_methods", "in_limits"),
    [
        (
            ["none,Texture", "Familiarity,Texture"],
            "confirmed the codes of 2 answers, except for “Texture”; the rest",
            "For all 2 answers, the codes for “Texture” are only suggested by keywords, which",
        ),
        (
            ["none,Texture", "none,"],
            "confirmed the codes of 2 answers, except for “Texture” in 1 of them; the rest",
            "For 1 of the 2 answers, the codes for “Texture” are only",
        ),
        (
            ["none,Texture", "none,", ","],
            "confirmed the codes of 2 answers, except for “Texture” in 1 of them; the rest",
            "For 1 of the 3 answers, the codes, and for 1 more those for “Texture”, are only",
        ),
        ([",", ","], "The codes come from keyword rules", "For all 2 answers, the codes are only"),
    ],
)
def test_the_methods_say_how_far_the_codes_were_checked(
    files, tmp_path, rows, in_methods, in_limits
):
    lines = [f"p{number},the texture,{row}" for number, row in enumerate(rows)]
    (tmp_path / "a.csv").write_text("\n".join(["participant,answer,codes,unchecked", *lines]))
    html = page(files / "ratings.csv", answers=tmp_path / "a.csv")
    assert in_methods in methods(html)
    assert in_limits in text_of(section(html, "summary"))
