import csv

import pytest

from intricacy.criteria import PAPER_CRITERIA, Criterion, code, parse_keywords, suggest, tally
from intricacy.criteria.files import read_codings, read_criteria
from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.report import findings_from_files

OBJECTS, DETAILS, COLOURS, ORDER, UNDERSTANDING, FAMILIARITY, TEXTURE = (
    criterion.name for criterion in PAPER_CRITERIA
)


@pytest.mark.parametrize(
    ("answer", "expected"),
    [
        ("The number of OBJECTS and how colourful it was", {OBJECTS, COLOURS}),
        ("asymmetry; fine details", {ORDER, DETAILS}),
        ("Whether I'd seen it before, or could make sense of it", {FAMILIARITY, UNDERSTANDING}),
        ("rough surfaces", {TEXTURE}),
        ("Il numero di oggetti, i dettagli e i colori", {OBJECTS, DETAILS, COLOURS}),
        ("L'irregolarità e il disordine", {ORDER}),
        ("se capivo l'immagine o l'avevo gia vista", {UNDERSTANDING, FAMILIARITY}),
        ("la trama", {TEXTURE}),
        ("I tried to be objective, through and through, in order to help", set()),
        ("I have seen worse. Before long I was bored", set()),
        ("", set()),
    ],
)
def test_the_papers_criteria_in_english_and_italian(answer, expected):
    assert set(suggest(answer, PAPER_CRITERIA)) == expected


def test_the_papers_criteria_name_real_measures():
    assert {name for criterion in PAPER_CRITERIA for name in criterion.measures} <= set(MEASURES)


@pytest.mark.parametrize(
    ("keyword", "answer", "is_found"),
    [
        ("line", "a line.", True),
        ("line", "lines", False),
        ("line*", "lines", True),
        ("line*", "outlines", False),
        ("*line*", "outlines", True),
        ("straight line", "a straight\N{NO-BREAK SPACE} line", True),
        ("tonalità", "TONALITA\N{COMBINING GRAVE ACCENT}", True),
        ("*颜色*", "我看颜色多少", True),
        ("צבע*", "לפי צבעים", True),
        ("(a|b)", "a", False),
    ],
)
def test_keywords(keyword, answer, is_found):
    assert bool(suggest(answer, [Criterion("C", (keyword,))])) == is_found


@pytest.mark.parametrize("text", ["*", "a +", "co*r", "?!"])
def test_a_keyword_that_would_match_anything_or_nothing_is_refused(text):
    with pytest.raises(InputError):
        parse_keywords(f"fine, {text}")


def test_a_decision_overrules_the_keywords_but_not_for_a_new_criterion():
    criteria = [Criterion("Colour", ("colour",)), Criterion("Size", ("big",))]
    decided = code("big, but not the colour", criteria, {"Colour": False, "Size": True})
    partly = code("big, but not the colour", criteria, {"Colour": False})
    counted = tally([decided, partly, code("no idea", criteria, {})], criteria)
    assert [(f.criterion.name, f.confirmed, f.suggested) for f in counted.frequencies] == [
        ("Size", 1, 1),
        ("Colour", 0, 0),
    ]
    assert (counted.answers, counted.unconfirmed, counted.uncoded) == (3, 2, 1)


def test_real_answers_about_patterns_are_mostly_about_order(shared_data):
    path = shared_data / "patterns" / "set1" / "criteria.csv"
    codings = read_codings(path, PAPER_CRITERIA, pytest.fail)
    with path.open(encoding="utf-8", newline="") as file:
        assert list(codings) == [row["participant"] for row in csv.DictReader(file)]
    assert set(codings["P19"].suggested) == {DETAILS, ORDER}
    assert tally(codings.values(), PAPER_CRITERIA).frequencies[0].criterion.name == ORDER


def test_confirmed_codes_are_read(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text(
        'participant,answer,codes\na,colours,"texture; Familiarity"\n'
        "b,colours,None\nc,colours,\nd,,\n"
    )
    codings = read_codings(path, PAPER_CRITERIA, pytest.fail)
    assert {name: (c.confirmed, set(c.suggested)) for name, c in codings.items()} == {
        "a": ({TEXTURE, FAMILIARITY}, set()),
        "b": (set(), set()),
        "c": (set(), {COLOURS}),
    }


def test_an_unknown_code_is_refused_with_its_row(tmp_path):
    path = tmp_path / "answers.csv"
    path.write_text("participant,answer,codes\na,x,\nb,y,Textur\n")
    with pytest.raises(InputError, match="row 3: 'textur' is none of the criteria"):
        read_codings(path, PAPER_CRITERIA, pytest.fail)


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        ("size,x,", "listed twice"),
        ("A;B,x,", "semicolon"),
        ("---,,", "needs a name"),
        ("Edges,x,edginess", "none of the measures"),
        ("Edges,*,", "needs a word"),
    ],
)
def test_a_bad_criterion_is_refused_with_its_row(tmp_path, row, reason):
    path = tmp_path / "criteria.csv"
    path.write_text(f"criterion,keywords,measures\nSize,big,Edge Density\n{row}\n")
    with pytest.raises(InputError, match=f"row 3: .*{reason}"):
        read_criteria(path)


def test_rows_above_a_header_are_named_for_each_file(files, tmp_path):
    names = {"ratings": "ratings.csv", "participants": "people.csv", "answers": "answers.csv"}
    tables = {key: (files / name).read_text() for key, name in names.items()}
    tables["criteria"] = "criterion,keywords\nQuantity of details,detail*\n"
    paths = {key: tmp_path / f"{key}.csv" for key in tables}
    for key, text in tables.items():
        paths[key].write_text(f"stray,7\n{text}")
    notes = findings_from_files(paths.pop("ratings"), **paths).notes
    said = [note.split(":")[0] for note in notes if "header is in row 2" in note]
    assert sorted(said) == [f"{key}.csv" for key in sorted(tables)]
