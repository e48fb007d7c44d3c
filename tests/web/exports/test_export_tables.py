import io
from datetime import UTC, datetime
from zipfile import ZipFile

import openpyxl
import pytest

from intricacy.criteria.files import read_codings, read_criteria
from intricacy.images import load_image
from intricacy.models import perceptual_fingerprint
from intricacy.tables import read_answers, read_ratings, read_table, understand
from intricacy_web.exports.codebook import TABLES
from intricacy_web.exports.downloads import FILES
from intricacy_web.participation.models import Answer, Exclusion, Incident, Trial, Visit
from intricacy_web.reports import coding
from intricacy_web.results.models import Rater
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study, make_visit

TEXTS = ["=1+1", "-città", "复杂", "מורכב", 'a "b";\nc']


@pytest.mark.parametrize("extension", ["csv", "xlsx"])
def test_a_rating_is_exported_with_all_that_was_recorded(study, frame, extension):
    make_visit(study, [12.25], label="P1").trials.update(
        rated_at=datetime(2026, 3, 4, 5, 6, 7, 890, UTC),
        shown_width=96.5,
        shown_height=64,
        pixel_ratio=2,
        lost_focus=False,
    )
    [row] = frame(f"ratings.{extension}").astype(object).fillna("").to_dict("records")
    assert row == {
        "participant": "P1", "trial": 1, "trial_type": "main", "image": "000.png", "rating": 12.25,
        "included": True, "expected": "", "rt_ms": 2000, "rated_at": "2026-03-04T05:06:07Z",
        "shown_width": 96.5, "shown_height": 64, "pixel_ratio": 2, "lost_focus": False,
        "group": "", "simulated": False,
    }  # fmt: skip


def test_the_ratings_carry_their_images_groups_to_the_command_line(study, fetch, tmp_path):
    study.stimuli.filter(name__in=["000.png", "002.png"]).update(group="cat")
    for ratings in ([10, 20, 30], [15, 40, 35]):
        visit = make_visit(study, ratings)
        Trial.objects.create(visit=visit, position=4, kind="attention", rating=100)
    (tmp_path / "ratings.csv").write_bytes(fetch("ratings.csv"))
    assert understand(tmp_path / "ratings.csv").groups == {"000.png": "cat", "002.png": "cat"}


def test_every_rating_is_listed_but_only_usable_ones_are_included(study, frame, fetch):
    done = make_visit(study, [10, 20, 30], label="done")
    first, practice = (study.stimuli.filter(is_practice=flag).first() for flag in (False, True))
    for position, kind, stimulus, rating in [
        (4, "repeat", first, 11),
        (5, "attention", None, 100),
        (6, "practice", practice, 50),
        (7, "main", first, None),
    ]:
        Trial.objects.create(
            visit=done, position=position, kind=kind, stimulus=stimulus, rating=rating
        )
    make_visit(study, [1], status=Visit.Status.UNDER_WAY)
    make_visit(study, [2], is_excluded=True)
    make_visit(study, [3], kind=Visit.Kind.PREVIEW)
    make_visit(make_study(images=1), [4])

    table = frame("ratings.csv")
    assert table.rating.tolist() == [10, 20, 30, 11, 100, 50, 1, 2]
    assert table.included.tolist() == [True] * 4 + [False] * 4
    assert table.rated_at.isna().sum() == 3
    assert frame("participants.csv").images_rated.tolist() == [3, 1, 1]
    assert frame("ratings.csv", previews="true").iloc[-1][["rating", "included"]].tolist() == [
        3,
        False,
    ]
    for file in ["ratings.csv", "ratings.xlsx", "ratings.xls", "workbook.xlsx", "workbook.xls"]:
        assert read_ratings(io.BytesIO(fetch(file)), print).value.tolist() == [10, 20, 30, 11]


def test_participants_come_with_their_counts_flags_and_last_decision(study, frame):
    visit = make_visit(study, [1, 2, 3], age=30, gender="woman", is_excluded=True)
    for reason in ["first", "second"]:
        Exclusion.objects.create(visit=visit, excluded=True, reason=reason)
        Incident.objects.create(visit=visit, kind="interruption")
    flags = ["constant", "hurried"]
    Rater.objects.create(
        visit=visit, study=study, images=3, repeats=0, flags=flags, is_flagged=True
    )
    make_visit(study, status=Visit.Status.SCREENED_OUT)

    table = frame("participants.csv", outside_ids="true")
    excluded, screened_out = table.astype(object).fillna("").to_dict("records")
    expected = {
        "age": 30, "gender": "woman", "included": False, "excluded": True, "images_rated": 3,
        "decision_reason": "second", "interruptions": 2, "load_failures": 0,
        "flags": "constant hurried",
    }  # fmt: skip
    assert {name: excluded[name] for name in expected} == expected
    assert excluded["consented_at"]
    assert (screened_out["consented_at"], screened_out["ended_at"]) == ("", "")


def test_the_order_of_participants_does_not_date_those_screened_out(study, frame):
    for label in ["x2", "P2", "x1", "P1"]:
        make_visit(study, label=label, status="screened_out" if "x" in label else "finished")
    assert frame("participants.csv").participant.tolist() == ["P2", "P1", "x1", "x2"]


def test_images_come_with_the_size_limit_of_their_measures(researcher, frame):
    study = make_study(researcher, images=1, max_side=512)
    assert frame("images.csv", of=study).max_side.tolist() == [512]


def test_images_come_with_the_thumbnails_of_their_pixels(study, fetch):
    do_all_work()
    table = read_table(io.BytesIO(fetch("images.csv")))
    pixels = (load_image(s.image.path) for s in study.stimuli.filter(is_practice=False))
    assert set(table.text(table.require("thumbnail"))) == set(map(perceptual_fingerprint, pixels))


@pytest.fixture
def answered(study):
    for text in TEXTS:
        visit = make_visit(study, label=f"@{text}")
        Answer.objects.create(visit=visit, position=1, question="Why?", text=text)
        Answer.objects.create(visit=visit, position=2, question="More?", text="No")


@pytest.mark.parametrize("file", ["answers.csv", "answers.xlsx", "answers.xls", "workbook.xlsx"])
def test_our_reader_gets_the_text_back(answered, fetch, file):
    assert read_answers(io.BytesIO(fetch(file))) == {f"@{text}": text for text in TEXTS}


def test_confirmed_codes_are_exported_and_suggestions_are_not(study, frame, fetch, tmp_path):
    codebook = coding.codebook_of(study)
    own = codebook.criteria.create(name="Blur")
    offered = list(codebook.criteria.values_list("pk", flat=True))
    first, second, _ = (
        Answer.objects.create(visit=make_visit(study, label=label), position=1, text="colours")
        for label in "abc"
    )
    ticks = {first.pk: coding.Ticks([], [own.pk]), second.pk: coding.Ticks([], [])}
    coding.save_decisions(codebook, offered, ticks)
    assert frame("answers.csv").codes.fillna("").tolist() == ["Blur", "none", ""]

    do_all_work()
    ZipFile(io.BytesIO(fetch("archive.zip"))).extractall(tmp_path)
    criteria = read_criteria(next(tmp_path.glob("*/materials/criteria.csv")))
    codes = read_codings(next(tmp_path.glob("*/data/*answers*")), criteria, pytest.fail)
    assert [(set(c.confirmed), c.is_confirmed) for c in codes.values()] == [
        ({"Blur"}, True),
        (set(), True),
        (set(), False),
    ]

    codebook.criteria.create(name="Glare")
    table = frame("answers.csv").astype(object).fillna("")
    assert table.codes.tolist() == ["Blur", "none", ""]
    assert table.unchecked.tolist() == ["Glare", "Glare", ""]


def test_text_stays_text_for_other_programs(answered, frame, fetch):
    assert frame("answers.xlsx").answer.tolist()[::2] == TEXTS
    assert frame("answers.csv").answer.tolist()[::2] == ["'=1+1", "'-città", *TEXTS[2:]]
    assert fetch("answers.csv").startswith(b"\xef\xbb\xbfparticipant,")


def test_outside_ids_are_left_out_unless_asked_for(study, fetch):
    visit = make_visit(study, [1], outside_id="prolific-123")
    Answer.objects.create(visit=visit, position=1, question="Why?", text="")
    assert not any(
        b"prolific-123" in fetch(file) for file in FILES if file.endswith(("csv", "xls"))
    )
    for file in ["ratings.csv", "participants.csv", "answers.csv", "workbook.xls"]:
        assert b"prolific-123" in fetch(file, outside_ids="true")


def test_the_workbooks_codebook_explains_every_column(study, fetch):
    book = openpyxl.load_workbook(io.BytesIO(fetch("workbook.xlsx", outside_ids="true")))
    assert book.sheetnames == ["ratings", "participants", "answers", "images", "fits", "codebook"]
    entries = list(book["codebook"].values)[1:]
    explained = [(table, column) for table, column, _, meaning in entries if column and meaning]
    assert explained == [(name, cell.value) for name in TABLES for cell in book[name][1]]
    assert any("apostrophe" in meaning for *_, meaning in entries)


def test_images_are_listed_before_any_result_exists(study, fetch):
    table = read_table(io.BytesIO(fetch("images.xls")))
    assert table.text(table.require("image")) == ["000.png", "001.png", "002.png"]
    assert table.text(table.require("score")) == [""] * 3


def test_a_simulated_study_says_so(researcher, frame):
    study = make_study(researcher, images=1, is_simulated=True)
    make_visit(study, [5])
    for name in ["ratings", "participants", "images"]:
        assert frame(f"{name}.csv", of=study).simulated.tolist() == [True]
    assert "is simulated" in frame("codebook.csv", of=study).description[0]
