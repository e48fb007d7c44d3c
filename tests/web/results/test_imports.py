import csv
from unittest import mock

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from intricacy_web.participation.models import Answer, Trial
from intricacy_web.results import read
from intricacy_web.results.importing import admission, remove_import, writing
from intricacy_web.results.models import Import
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies import bulk
from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.images.editing import move_images, remove_images
from intricacy_web.studies.lifecycle.states import change_state
from intricacy_web.studies.models import Role
from tests.factories import make_stimulus, make_visit
from tests.web.studies.support import draft, image_file, start_visit

RATINGS = "participant,image,rating\n" + "".join(
    f"{person},00{image}.png,{rating}\n"
    for person, ratings in [("Zoë", [1, 4, 7]), ("=B", [2, 3, 6])]
    for image, rating in enumerate(ratings)
)
SCORES = "image,score\n000,-1234.56789012345\n001,0.1\n002,3e-7\n"
ON_SLIDER = "participant,000,001,002\nA,10,40,70\nB,20,30,60\n"
LIKERT, SLIDER = {"scale_low": 1, "scale_high": 7}, {"scale_low": 0, "scale_high": 100}


@pytest.fixture
def study(researcher):
    return draft(researcher, images=3, practice=1)


def upload(content, name="table.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def page_of_import(study):
    return reverse("results:import", args=[study.pk])


@pytest.fixture
def send(signed_in, study):
    def send(kind, content, **more):
        fields = {"kind": kind, "file": upload(content)} | more
        return signed_in.post(reverse("api:imports", args=[study.pk]), fields)

    return send


def test_real_ratings_give_the_expected_scores(quick, signed_in, researcher, shared_data):
    folder = shared_data / "patterns" / "set1"
    study = draft(researcher)
    for seed, path in enumerate(sorted((folder / "images").iterdir())):
        make_stimulus(study, path.name, seed)
    with (folder / "ratings.csv").open("rb") as file, (folder / "criteria.csv").open("rb") as texts:
        fields = {"action": "import", "file": file, "answers": texts}
        signed_in.post(page_of_import(study), fields)
    assert "1,200 ratings by 20 participants" in signed_in.get(page_of_import(study)).text
    do_all_work()

    rows = {row["name"]: row for row in read.image_rows(study)}
    expected = list(csv.DictReader((folder / "expected-scores.csv").read_text().splitlines()))
    assert len(expected) == len(rows)
    for row in expected:
        for column in ["n", "outliers", "score", "mean_rating"]:
            assert rows[row["image"]][column] == pytest.approx(float(row[column]), abs=1e-6)
    first = Trial.objects.get(visit__outside_id="P01", position=1)
    assert (first.stimulus.name, first.rating, first.response_ms) == ("049.png", 68, 5552)
    assert Trial.objects.filter(kind="repeat").count() == 6 * 20
    assert Answer.objects.get(visit=first.visit).text.startswith("The number of pixels")
    assert read.current_fit(study).participants == 20


def test_ratings_survive_exactly_on_any_scale(send, study):
    values = [-1e9 / 3, 0.1 + 0.2, 5e-300]
    rows = "".join(f"A,00{image},{value!r}\n" for image, value in enumerate(values))
    reply = send("ratings", "who,image,rating\n" + rows, participant_column="who")
    assert reply.status_code == 201
    do_all_work()
    assert read.ratings(study).value.tolist() == values
    assert [row["mean_rating"] for row in read.image_rows(study)][:1] == values[:1]


def test_mean_scores_survive_exactly(send, study, signed_in):
    assert send("scores", SCORES).json()["images"] == 3
    do_all_work()
    assert [row["score"] for row in read.image_rows(study)] == [-1234.56789012345, 0.1, 3e-7]
    assert "15 scored and measured images" in read.scoring(study).needed

    signed_in.post(reverse("results:remove-import", args=[study.pk, study.imports.get().pk]))
    do_all_work()
    assert not study.scores.exists()


def test_names_from_the_file_are_outside_ids(send, study):
    send("ratings", RATINGS)
    names = study.visits.order_by("pk").values_list("label", "outside_id")
    assert list(names) == [("I0001", "Zoë"), ("I0002", "=B")]


def test_what_has_no_image_is_reported(send):
    reply = send("ratings", RATINGS + "C,nowhere.png,3\nC,practice-0.png,3\n").json()
    assert (reply["participants"], reply["values"]) == (2, 6)
    assert "nowhere.png" in reply["warnings"][0]
    assert "practice-0.png" in reply["warnings"][0]


def test_a_second_import_needs_new_people_and_the_same_scale(send, study):
    send("ratings", RATINGS, **LIKERT)
    others = RATINGS.replace("Zoë", "C").replace("=B", "D")
    for scale in [{}, LIKERT | {"scale_high": 9}]:
        assert "same stated scale" in send("ratings", others, **scale).json()["detail"]
    assert "count twice" in send("ratings", RATINGS, **LIKERT).json()["detail"]
    assert send("scores", SCORES).status_code == 409
    assert send("ratings", others, **LIKERT).status_code == 201
    assert study.visits.count() == 4


@pytest.mark.parametrize(
    ("kind", "content", "scale"),
    [("scores", SCORES, {}), ("ratings", RATINGS, {}), ("ratings", RATINGS, LIKERT)],
)
def test_another_scale_never_meets_ratings_given_here(send, study, kind, content, scale):
    send(kind, content, **scale)
    with pytest.raises(ConflictError, match="cannot be pooled"):
        change_state(study, "open")
    remove_import(study.imports.get())

    change_state(study, "open")
    assert "0 to 100" in send(kind, content, **scale).json()["detail"]
    change_state(study, "paused")
    visit = start_visit(study)
    assert send(kind, content, **scale).status_code == 409
    visit.trials.update(rating=50)
    assert send(kind, content, **scale).status_code == 409


@pytest.mark.parametrize(
    "scale",
    [SLIDER, LIKERT | {"scale_high": 5}, {"scale_low": 1}, LIKERT | {"scale_high": "nan"}],
)
def test_a_stated_scale_must_fit_the_ratings(send, scale):
    assert send("ratings", RATINGS, **scale).status_code == 400


def test_a_study_can_be_prepared_and_opened_after_an_import_on_its_scale(send, study):
    send("ratings", ON_SLIDER, **SLIDER)
    assert add_images(study, [image_file("new.png", 50)], practice=True).added
    assert remove_images(study, study.stimuli.filter(name="practice-0.png")) == 1
    change_settings(study, {"attention_checks": 1})
    for change in [
        lambda: add_images(study, [image_file("other.png", 51)]),
        lambda: remove_images(study, study.stimuli.all()),
        lambda: move_images(study, study.stimuli.filter(is_practice=True), False),
        lambda: change_settings(study, {"question": "How beautiful?"}),
        lambda: change_settings(study, {"max_side": 64}),
    ]:
        with pytest.raises(ConflictError, match="has imported data"):
            change()
    change_state(study, "open")


@pytest.fixture
def after_each_batch(monkeypatch):
    monkeypatch.setattr(writing, "TRIALS_AT_ONCE", 2)
    monkeypatch.setattr(writing, "VISITS_AT_ONCE", 1)
    hook = mock.Mock()
    monkeypatch.setattr(bulk, "give_way", hook)
    return hook


def test_batches_commit_apart_but_count_together(send, study, after_each_batch):
    seen, depth = [], len(connection.atomic_blocks)

    def look():
        assert len(connection.atomic_blocks) == depth
        seen.append((Trial.objects.count(), len(read.ratings(study))))

    after_each_batch.side_effect = look
    send("ratings", RATINGS)
    assert len(read.ratings(study)) == 6
    remove_import(study.imports.get())
    assert seen == [(written, 0) for written in [0, 0, 2, 4, 6, 4, 2, 0, 0, 0]]


def test_an_import_that_is_cut_off_counts_nowhere(send, study, signed_in, after_each_batch):
    after_each_batch.side_effect = [None, None, SystemExit]
    with pytest.raises(SystemExit):
        send("ratings", RATINGS)
    assert (Trial.objects.count(), study.visits.counted().count()) == (2, 0)
    assert "incomplete" in signed_in.get(reverse("results:import", args=[study.pk])).text
    assert "incomplete" in send("ratings", RATINGS).json()["detail"]


def test_an_import_that_is_removed_meanwhile_leaves_nothing(send, study, after_each_batch):
    def remove():
        after_each_batch.side_effect = None
        remove_import(study.imports.get())

    after_each_batch.side_effect = remove
    assert send("ratings", RATINGS).status_code == 409
    assert not study.visits.exists()


def test_a_viewer_reads_no_outside_id_in_a_warning(send, study, signed_in):
    answers = upload("participant,answer\nPROLIFIC123,edges\n")
    send("ratings", "image,PROLIFIC123,B\n000,1,2\n001,4,3\n002,7,6\n", **LIKERT)
    send("ratings", RATINGS, answers=answers, **LIKERT)
    for role, may_read in [(Role.EDITOR, True), (Role.VIEWER, False)]:
        study.memberships.update(role=role)
        for name in ["results:import", "api:imports"]:
            assert ("PROLIFIC123" in signed_in.get(reverse(name, args=[study.pk])).text) == may_read


def test_removing_an_import_leaves_other_ratings(send, study, signed_in):
    own = make_visit(study, [10, 20, 30])
    source = send("ratings", ON_SLIDER, **SLIDER).json()["id"]
    do_all_work()
    assert signed_in.delete(reverse("api:import", args=[study.pk, source])).status_code == 204
    do_all_work()
    assert list(study.visits.all()) == [own]
    assert read.scoring(study).ratings == Trial.objects.count() == 3


@pytest.mark.parametrize(
    ("kind", "content", "cause"),
    [
        ("ratings", RATINGS + "C,000.png,high\n", "row 8"),
        ("ratings", RATINGS + "C,000.png,1e200\n", "too large"),
        ("ratings", RATINGS + "C" * 201 + ",000.png,1\n", "longer than 200"),
        ("ratings", RATINGS + "C\0,000.png,1\n", ""),
        ("ratings", RATINGS.replace("00", "x"), "No rating matches"),
        ("ratings", b"\x89PNG\r\n\x1a\n", "table.csv"),
        ("scores", RATINGS, "score"),
    ],
)
def test_a_bad_file_is_refused_whole(send, study, kind, content, cause):
    reply = send(kind, content)
    assert reply.status_code == 400
    assert cause in reply.json()["detail"]
    assert not Import.objects.exists()
    assert not study.visits.exists()


def test_the_page_names_the_cause(signed_in, study, monkeypatch):
    def look(table):
        return signed_in.post(page_of_import(study), {"file": upload(table)}).text

    page = look("image,score\n<b>,1\n")
    assert "No score matches an image" in page
    assert "<b>" not in page
    monkeypatch.setattr(admission, "MAX_BYTES", 10)
    assert "The limit for one import" in look(SCORES)


def test_a_preview_says_what_would_be_read_and_changes_nothing(signed_in, study):
    def preview(**fields):
        fields["file"] = upload("image,score,group\n000,1,a\n001,5,a\n002,3,\n")
        return signed_in.post(reverse("api:import-preview", args=[study.pk]), fields).json()

    before = list(study.stimuli.values())
    found = preview()
    assert (found["problem"], found["description"]["layout"]) == (None, "scores")
    assert [found["summary"][name] for name in ["images", "low", "high"]] == [3, 1, 5]
    assert found["preview"]["rows"][1][:2] == ["001", "5"]
    assert "`score`" in preview(description='{"score": "MOS"}')["problem"]
    assert not Import.objects.exists()
    assert list(study.stimuli.values()) == before


def test_several_files_are_one_import_under_one_description(signed_in, study):
    files = [
        upload(f"image,rating\n000,{low}\n001,-99\n002,7\n", f"{name}.csv")
        for name, low in [("A", 1), ("B", 2)]
    ]
    fields = {"file": files, "description": '{"missing": ["-99"]}'}
    reply = signed_in.post(reverse("api:imports", args=[study.pk]), fields).json()
    assert (reply["file_name"], reply["participants"]) == ("2 files", 2)
    assert sorted(read.ratings(study).value) == [1, 2, 7, 7]


def test_a_files_groups_go_to_the_images_that_have_none(send, study):
    study.stimuli.filter(name="000.png").update(group="mine")
    send("scores", "image,score,group\n000,1,a\n001,5,a\n002,3,\n")
    groups = study.stimuli.filter(is_practice=False).order_by("name").values_list("group")
    assert list(groups) == [("mine",), ("a",), ("",)]


def test_an_imported_rater_who_cannot_be_scored_counts_towards_no_target(send, study):
    send("ratings", ON_SLIDER + "C,5,5,5\nD,1,2,\n", **SLIDER)
    assert sorted(study.visits.scorable().values_list("outside_id", flat=True)) == ["A", "B"]


@pytest.mark.parametrize("name", ["api:imports", "api:import-preview"])
def test_answers_are_read_before_the_write_lock_is_taken(signed_in, study, monkeypatch, name):
    depths, outside = [], len(connection.atomic_blocks)

    def read_answers(*_):
        depths.append(len(connection.atomic_blocks))
        return {}

    monkeypatch.setattr("intricacy.tables.read_answers", read_answers)
    fields = {"file": upload(RATINGS), "answers": upload("participant,answer\nZoë,edges\n")}
    assert signed_in.post(reverse(name, args=[study.pk]), fields).status_code in (200, 201)
    assert depths == [outside]
