import pytest
from django.urls import reverse
from playwright.sync_api import expect

from intricacy.criteria import PAPER_CRITERIA
from intricacy.criteria.files import read_codings, read_criteria
from intricacy_web.participation.models import Answer, Visit
from intricacy_web.reports import coding
from intricacy_web.reports.models import Code
from intricacy_web.results.models import Rater
from intricacy_web.studies.editing import duplicate_study
from tests.factories import make_study, make_visit

COLOURS, ORDER = "Quantity of colours", "Order and regularity"


def url(name, study):
    return reverse(f"reports:{name}", args=[study.pk])


def codes(study):
    criteria = list(coding.codebook_of(study).criteria.all())
    return {
        answer.visit.label: (set(found.confirmed), set(found.suggested), found.is_confirmed)
        for answer, found in coding.code_answers(coding.answers_of(study), criteria).items()
    }


def submission(study, **chosen):
    """What the page sends when these participants' answers are ticked as confirmed."""
    ids = dict(coding.codebook_of(study).criteria.values_list("name", "pk"))
    form = {"offered": " ".join(map(str, ids.values())), "answer": []}
    for answer in Answer.objects.filter(visit__study=study, visit__label__in=chosen):
        form["answer"].append(answer.pk)
        form[f"confirmed-{answer.pk}"] = "on"
        form[f"codes-{answer.pk}"] = [ids[name] for name in chosen[answer.visit.label]]
    return form


def editing(client, study):
    return fields_of(client.get(url("edit-criteria", study)))


def fields_of(response):
    formset = response.context["formset"]
    fields = [field for form in [formset.management_form, *formset] for field in form]
    return {field.html_name: field.value() for field in fields if field.value() is not None}


def open_in_browser(page, client, address):
    session = client.cookies["sessionid"].value
    page.context.add_cookies(
        [{"name": "sessionid", "value": session, "domain": "localhost", "path": "/"}]
    )
    page.goto(address)


def names(study):
    return list(study.codebook.criteria.values_list("name", flat=True))


def test_only_usable_answers_to_the_first_question_are_listed(signed_in, answered):
    for fields in ({"is_excluded": True}, {"kind": Visit.Kind.PREVIEW}, {"status": "under_way"}):
        Answer.objects.create(visit=make_visit(answered, **fields), position=1, text="unwanted")
    Answer.objects.create(visit=answered.visits.get(label="P0"), position=2, text="unwanted")
    page = signed_in.get(url("criteria", answered)).text
    assert "3 of 3 to confirm" in page
    assert "unwanted" not in page
    assert "&lt;b&gt;symmetry" in page
    assert not Code.objects.exists()


@pytest.mark.browser
def test_confirming_changing_and_taking_back_in_a_browser(answered, signed_in, live_server, page):
    open_in_browser(page, signed_in, live_server.url + url("criteria", answered))

    def save(button):
        with page.expect_navigation():
            page.get_by_role("button", name=button).click()

    page.get_by_role("group", name="P1").get_by_label(COLOURS).uncheck()
    save("Save")
    assert codes(answered) == {
        "P0": (set(), {COLOURS}, False),
        "P1": ({ORDER}, set(), True),
        "P2": (set(), set(), False),
    }
    save("Confirm all on this page")
    assert codes(answered)["P0"] == ({COLOURS}, set(), True)
    assert page.get_by_text("All 3 confirmed").is_visible()
    page.get_by_role("group", name="P1").get_by_label("Confirmed").uncheck()
    save("Save")
    assert codes(answered)["P1"] == (set(), {COLOURS, ORDER}, False)

    row = page.get_by_role("group", name="P1")
    row.get_by_label(COLOURS).uncheck()
    row.get_by_label("Confirmed").uncheck()
    save("Save")
    assert codes(answered)["P1"] == (set(), {COLOURS, ORDER}, False)
    expect(page.get_by_text("without your changes to the codes: P1")).to_be_visible()


@pytest.mark.browser
def test_a_refused_list_shows_its_error_and_is_not_left_by_accident(
    answered, signed_in, live_server, page
):
    open_in_browser(page, signed_in, live_server.url + url("edit-criteria", answered))
    page.get_by_role("group", name="New criterion").get_by_label("Name").fill("texture")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.get_by_text("Another criterion has the same name")).to_be_in_viewport()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("link", name="Back to the answers").click()
    expect(page.locator("[name=criteria-7-name]")).to_have_value("texture")


def test_an_untouched_row_does_not_undo_a_colleagues_work(signed_in, answered):
    answer = Answer.objects.get(visit__label="P0")
    opened_earlier = submission(answered) | {"answer": [answer.pk]}
    signed_in.post(url("criteria", answered), submission(answered, P0=[ORDER]))
    signed_in.post(url("criteria", answered), opened_earlier)
    assert codes(answered)["P0"] == ({ORDER}, set(), True)


def test_codes_stay_within_the_study_and_its_editors(signed_in, researcher, answered, viewer_of):
    form = submission(answered, P0=[ORDER])
    signed_in.post(url("criteria", make_study(researcher)), form)
    assert viewer_of(answered).post(url("criteria", answered), form).status_code == 403
    junk = {"offered": "x -1 \u00b2 " + "9" * 30, "answer": ["", "1e3", "9" * 30], "all": ""}
    assert signed_in.post(url("criteria", answered), junk).status_code == 302
    assert not Code.objects.exists()


def test_a_new_criterion_is_only_suggested_for_confirmed_answers(signed_in, answered):
    signed_in.post(url("criteria", answered), submission(answered, P2=[ORDER]))
    form = editing(signed_in, answered) | {
        "criteria-7-name": "Guess",
        "criteria-7-keywords": "idea",
    }
    assert signed_in.post(url("edit-criteria", answered), form).status_code == 302
    assert codes(answered)["P2"] == ({ORDER}, {"Guess"}, False)


def test_renaming_keeps_codes_and_deleting_removes_them(signed_in, answered):
    signed_in.post(url("criteria", answered), submission(answered, P2=[ORDER, COLOURS]))
    form = editing(signed_in, answered) | {"criteria-2-name": "Hue", "criteria-3-DELETE": "on"}
    signed_in.post(url("edit-criteria", answered), form)
    assert codes(answered)["P2"] == ({"Hue"}, set(), True)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"criteria-0-name": "TEXTURE"}, "same name"),
        ({"criteria-0-name": "a;b"}, "semicolon"),
        ({"criteria-0-name": "a\0"}, "Null characters"),
        ({"criteria-0-keywords": "fine, *"}, "needs a word"),
        ({"criteria-0-measures": ["beauty"]}, "valid choice"),
        ({"criteria-7-keywords": "nameless"}, "required"),
        ({"criteria-TOTAL_FORMS": ""}, "data is missing"),
    ],
)
def test_a_bad_list_is_refused_whole(signed_in, answered, change, reason):
    form = editing(signed_in, answered) | {"criteria-1-name": "Renamed"} | change
    assert reason in signed_in.post(url("edit-criteria", answered), form).text
    assert coding.as_rules(answered.codebook.criteria.all()) == list(PAPER_CRITERIA)


def test_the_command_line_reads_the_downloads(signed_in, answered, tmp_path):
    signed_in.post(url("criteria", answered), submission(answered, P1=[ORDER, COLOURS], P2=[]))
    for name in ("criteria", "codes"):
        (tmp_path / name).write_bytes(signed_in.get(url(f"{name}-table", answered)).content)
    criteria = read_criteria(tmp_path / "criteria")
    assert criteria == list(PAPER_CRITERIA)
    assert "'=No idea" in (tmp_path / "codes").read_text()
    assert {
        name: (found.confirmed, set(found.suggested), found.is_confirmed)
        for name, found in read_codings(tmp_path / "codes", criteria, pytest.fail).items()
    } == {
        "P0": (set(), {COLOURS}, False),
        "P1": ({ORDER, COLOURS}, set(), True),
        "P2": (set(), set(), True),
    }


def test_confirming_a_page_leads_on_to_the_rest(signed_in, answered):
    form = submission(answered, P0=[COLOURS]) | {"all": ""}
    page = signed_in.post(url("criteria", answered), form, follow=True).context
    assert [row["answer"].visit.label for row in page["rows"]] == ["P1", "P2"]


def test_a_duplicate_has_the_criteria_and_none_of_the_codes(signed_in, researcher, answered):
    signed_in.post(url("criteria", answered), submission(answered, P0=[COLOURS]))
    answered.codebook.criteria.exclude(name=COLOURS).delete()
    answered.codebook.criteria.create(name="Hard to copy", keywords="copy*", measures=["regions"])
    twin = duplicate_study(answered, researcher, is_simulated=False)
    tables = [signed_in.get(url("criteria-table", study)).text for study in (answered, twin)]
    assert tables[0] == tables[1]
    assert "Hard to copy,copy*,regions" in tables[1]
    assert Code.objects.get().criterion.codebook == answered.codebook


def test_someone_whose_ratings_cannot_be_scored_is_not_listed(signed_in, answered):
    Rater.objects.create(
        visit=answered.visits.get(label="P1"),
        study=answered,
        images=5,
        repeats=0,
        is_flagged=True,
        left_out="gave every image the same rating",
    )
    assert "2 of 2 to confirm" in signed_in.get(url("criteria", answered)).text


def test_confirming_a_stale_page_keeps_a_colleagues_codes(signed_in, answered):
    answer = Answer.objects.get(visit__label="P0")
    shown = coding.codebook_of(answered).criteria.get(name=COLOURS).pk
    stale = submission(answered, P0=[COLOURS, "Texture"]) | {f"shown-{answer.pk}": shown}
    signed_in.post(url("criteria", answered), submission(answered, P0=[ORDER]))
    signed_in.post(url("criteria", answered), stale)
    assert codes(answered)["P0"] == ({ORDER, "Texture"}, set(), True)


def test_confirmed_codes_outlast_a_new_criterion_in_the_download(signed_in, answered, tmp_path):
    signed_in.post(url("criteria", answered), submission(answered, P1=[], P2=[ORDER]))
    answered.codebook.criteria.create(name="Guess", keywords="idea")
    assert "Confirmed before, except for" in signed_in.get(url("criteria", answered)).text
    (tmp_path / "codes").write_bytes(signed_in.get(url("codes-table", answered)).content)
    criteria = coding.as_rules(answered.codebook.criteria.all())
    assert {
        name: (found.confirmed, set(found.suggested), found.unchecked)
        for name, found in read_codings(tmp_path / "codes", criteria, pytest.fail).items()
    } == {
        "P0": (set(), {COLOURS}, set()),
        "P1": (set(), set(), {"Guess"}),
        "P2": ({ORDER}, {"Guess"}, {"Guess"}),
    }


def test_two_editors_of_the_list_keep_each_others_changes(signed_in, answered):
    address, opened = url("edit-criteria", answered), editing(signed_in, answered)
    theirs = {"criteria-0-name": "Things", "criteria-1-DELETE": "on", "criteria-7-name": "Theirs"}
    assert signed_in.post(address, opened | theirs).status_code == 302
    assert "same name" in signed_in.post(address, opened | {"criteria-7-name": "theirs"}).text
    assert "Someone else changed" in signed_in.post(address, opened | {"criteria-0-name": "X"}).text

    mine = {"criteria-0-keywords": "stuff", "criteria-2-name": "Hue", "criteria-7-name": "Mine"}
    assert signed_in.post(address, opened | mine).status_code == 302
    untouched = [criterion.name for criterion in PAPER_CRITERIA[3:]]
    assert names(answered) == ["Things", "Hue", *untouched, "Theirs", "Mine"]
    assert answered.codebook.criteria.get(name="Things").keywords == "stuff"


def test_edits_to_a_criterion_that_a_colleague_deleted_are_offered_anew(signed_in, answered):
    address, opened = url("edit-criteria", answered), editing(signed_in, answered)
    signed_in.post(address, opened | {"criteria-2-DELETE": "on"})
    refused = signed_in.post(address, opened | {"criteria-2-keywords": "hue"})
    assert f"Someone else deleted “{COLOURS}”" in refused.text
    assert COLOURS not in names(answered)
    assert signed_in.post(address, fields_of(refused)).status_code == 302
    assert answered.codebook.criteria.get(name=COLOURS).keywords == "hue"
    assert len(names(answered)) == len(PAPER_CRITERIA)
