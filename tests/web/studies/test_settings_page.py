import pytest

from intricacy_web.studies.models import Study
from tests.factories import make_visit
from tests.web.studies.support import draft, image_file, names, page_of


@pytest.fixture
def study(researcher):
    return draft(researcher, images=3, instructions="Two\nlines.")


def open_form(client, study):
    """Return a function that submits the form as a browser would, with some changes."""
    form = client.get(page_of(study, "settings")).context["form"]
    data = {"locked": form.locked}
    for field in form:
        text = "" if field.value() is None else str(field.value()).replace("\n", "\r\n")
        if not field.field.disabled and field.value() is not False:
            data[field.name] = text
    return lambda **changes: client.post(page_of(study, "settings"), data | changes)


def test_a_page_left_open_undoes_nobodys_work(signed_in, study):
    mine, theirs = open_form(signed_in, study), open_form(signed_in, study)
    theirs(question="How beautiful?", show_number="on")
    mine(participant_quota="40")
    saved = {"question": "How beautiful?", "show_number": True, "participant_quota": 40}
    assert Study.objects.filter(instructions="Two\nlines.", **saved).exists()


def test_a_second_editor_is_asked_before_replacing_the_firsts_words(signed_in, study):
    mine, theirs = open_form(signed_in, study), open_form(signed_in, study)
    theirs(question="How beautiful?")
    page = mine(question="How busy?").text
    assert "Someone else changed this to “How beautiful?”" in page
    assert 'value="How busy?"' in page

    Study.objects.update(consent_text="")
    opened = signed_in.get(page_of(study, "setup")).context["consent_form"]["opened_with"].value()
    for text in ["Theirs.", "Mine."]:
        page = signed_in.post(page_of(study, "setup"), {"text": text, "opened_with": opened}).text
    assert "Someone else changed this" in page
    assert "Mine." in page
    assert Study.objects.get().consent_text == "Theirs."


@pytest.mark.parametrize(
    ("service", "field"), [("none", "completion_code"), ("prolific", "prolific_completion_code")]
)
def test_a_code_is_not_dropped_because_someone_else_changed_the_service(
    signed_in, study, service, field
):
    Study.objects.update(recruiter=service)
    mine, theirs = open_form(signed_in, study), open_form(signed_in, study)
    theirs(recruiter="sona")
    refused = mine(**{field: "MINE"})
    assert "Someone else changed this to “SONA”" in refused.text
    mine(**{field: "MINE"}, opened_with=refused.context["form"]["opened_with"].value())
    assert Study.objects.filter(recruiter=service, completion_code="MINE").exists()


def test_a_services_own_settings_are_shown_and_kept(signed_in, study):
    own = {"id_parameter": "pid", "exit_completed": "https://survey.example/?p={id}"}
    Study.objects.update(recruiter="prolific", completion_code="OLD", **own)
    assert (
        'name="prolific_id_parameter" value="pid"' in signed_in.get(page_of(study, "settings")).text
    )
    open_form(signed_in, study)(prolific_completion_code="NEW")
    assert Study.objects.filter(completion_code="NEW", **own).exists()


def test_a_locked_study_still_saves_the_rest(signed_in, study):
    make_visit(study, [10])
    assert open_form(signed_in, study)(name="Renamed").status_code == 302
    assert Study.objects.filter(name="Renamed", ask_closing_questions=True).exists()


def test_a_change_that_became_locked_is_refused_aloud_and_stays_in_the_form(signed_in, study):
    submit = open_form(signed_in, study)
    make_visit(study, [10])
    page = submit(question="How beautiful?").text
    assert "Nothing was saved" in page
    assert 'value="How beautiful?"' in page
    assert Study.objects.get().question == ""


def test_only_a_change_of_analysis_makes_results_owed(signed_in, study):
    open_form(signed_in, study)(participant_quota="40")
    assert Study.objects.get().data_version == 0
    open_form(signed_in, study)(outlier_sd="2.5")
    assert Study.objects.get().data_version == 1


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("name", ""),
        ("name", "a\0b"),
        ("instructions", "x" * 20_001),
        ("closing_questions", "Why?\n" * 21),
        ("max_side", "63"),
        ("min_scale", "nan"),
        ("seed", str(2**63)),
        ("exit_completed", "javascript:alert(1)"),
    ],
    ids=lambda value: ascii(value[:20]),
)
def test_a_bad_value_is_refused_at_its_field(signed_in, study, name, value):
    before = Study.objects.values().get()
    assert list(open_form(signed_in, study)(**{name: value}).context["form"].errors) == [name]
    assert Study.objects.values().get() == before


def test_plates_are_added_with_their_answers_and_removed(signed_in, study):
    def add(file, answer):
        data = {"file": file, "answer": answer}
        return signed_in.post(page_of(study, "plates"), data, follow=True).text

    assert "digits only" in add(image_file("a.png", 1), "twelve")
    assert "speck.png: too small" in add(image_file("speck.png", 1, width=4, height=4), "12")
    add(image_file("answer-is-74.png", 1), "74")
    plate = study.plates.get()
    assert plate.answer == "74"
    assert "answer" not in plate.image.name
    assert signed_in.get(page_of(study, "plate", plate.pk)).getvalue().startswith(b"\x89PNG")
    signed_in.post(page_of(study, "delete_plate", plate.pk))
    assert not study.plates.exists()


def test_images_are_moved_and_removed_from_their_page(signed_in, study):
    path, first = page_of(study, "images"), study.stimuli.get(name="000.png")
    signed_in.post(path, {"action": "move", "selected": first.pk})
    assert names(study, is_practice=True) == ["000.png"]
    assert "Tick some" in signed_in.post(path, {"action": "remove"}, follow=True).text
    for bad in [2**70, "x", "\0"]:
        assert signed_in.post(path, {"action": "remove", "selected": bad}).status_code == 302
    signed_in.post(path + "?search=002", {"action": "remove_all"})
    assert names(study) == ["000.png", "001.png"]
    signed_in.post(path + "?practice", {"action": "remove", "selected": first.pk})
    assert names(study) == ["001.png"]
