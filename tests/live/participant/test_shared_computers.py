"""The next person at a computer can neither see, continue nor erase the visit before."""

import pytest
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial, Visit
from tests.factories import make_study

pytestmark = pytest.mark.browser
# How people are told apart, and the first person's link.
LABS = {"by asking": ({}, ""), "by ID": ({"id_parameter": "id"}, "?id=41")}


@pytest.mark.parametrize(("study", "query"), LABS.values(), ids=LABS)
def test_the_closing_page_gives_nothing_away(sit_down, study, query):
    person = sit_down(images=1, completion_code="C0FFEE", **study)
    person.shares_the_device = True
    person.reach_trials(query).rate(10)
    person.sees("check that you have noted your personal code")
    person.sees(person.code)
    person.page.click("#withdraw")
    person.press("Stay in the study")

    person.finish()

    person.sees("C0FFEE")
    person.shows_no_trace_of(person.code)
    person.enter_code(person.code, "Withdraw")
    person.press("Erase my answers")
    person.sees("Your answers have been erased")
    assert not Trial.objects.exists()


@pytest.mark.parametrize("case", ["shared", "own", "by ID", "another study"])
def test_a_tab_left_halfway_stops_when_the_next_person_starts(sit_down, case):
    study, query = LABS.get(case, LABS["by asking"])
    first = sit_down(**study)
    first.shares_the_device = case != "own"
    with first.page.expect_response("**/rating"):
        first.reach_trials(query).rate(10)
    if case == "another study":
        first.study = make_study(images=3, screening="off")
    second = first.in_new_tab(query.replace("41", "42"))
    second.shares_the_device = True
    if case in ("shared", "own"):
        second.press("Start as a new participant")

    with first.page.expect_navigation():
        second.consent()

    first.sees("each person can take part once" if query else "Welcome back")
    first.shows_no_trace_of(first.code)
    second.page.reload()
    second.sees("Adjust your screen")
    first.enter_code(first.code, "Continue")
    first.sees("Image 2 / 3")


def test_a_welcome_page_left_open_does_not_lead_past_the_next_person(sit_down):
    first = sit_down(id_parameter="id").open("?id=41").consent()
    first.open("?id=41").sees("Welcome back")
    first.in_new_tab("?id=42").consent()

    first.press("Continue")

    first.sees("each person can take part once")
    first.shows_no_trace_of(first.code)


def test_on_their_own_device_someone_can_be_in_two_studies(sit_down):
    first = sit_down().reach_trials()
    first.study = make_study(images=3, screening="off")

    first.in_new_tab().go_on_to_trials()

    first.rate(10)
    first.sees("Image 2 / 3")


def test_the_code_dialog_forgets_what_was_typed(sit_down):
    person = sit_down().open()
    for close in (lambda: person.press("Cancel"), lambda: person.page.keyboard.press("Escape")):
        person.enter_code("AAAA-AAAA-AAAA-AAAB", "Continue")
        person.sees("That code is not known")
        close()
        expect(person.page.locator("dialog")).to_have_count(0)

    person.page.click("#have-code")

    expect(person.page.locator("#code-entry input")).to_have_value("")
    expect(person.page.locator("#code-entry .problem")).to_be_hidden()


def test_the_screened_out_page_hands_over_to_the_next_person(sit_down):
    person = sit_down(screening="generated")
    person.shares_the_device = True
    person.open().consent().read_plates(wrong=6)
    person.sees("not a test of your eyesight")
    person.shows_no_trace_of(first_code := person.code)

    person.page.get_by_role("link", name="Start as a new participant").click()

    person.consent().sees("1 / 6")
    assert person.code != first_code
    assert sorted(Visit.objects.values_list("status", flat=True)) == ["screened_out", "under_way"]


def test_on_their_own_device_people_see_their_code_at_the_end_but_only_once(sit_down):
    person = sit_down(images=1, completion_code="C0FFEE").reach_trials()
    person.rate(10)
    person.finish()
    person.sees("C0FFEE")
    person.sees(person.code)

    person.page.reload()
    person.sees("C0FFEE")
    person.shows_no_trace_of(person.code)

    person.open().sees("their visit is over")
    person.shows_no_trace_of(person.code)


def test_nobody_starts_without_saying_whose_device_it_is(sit_down):
    person = sit_down().open()
    person.page.check("[name=adult]")

    person.proceed()

    expect(person.page.locator("[value=own]")).to_be_focused()
    expect(person.page.locator("[name=device]:checked")).to_have_count(0)
    assert not Visit.objects.exists()


def test_on_a_shared_device_the_next_person_cannot_reopen_an_unfinished_visit(sit_down):
    first = sit_down()
    first.shares_the_device = True
    first.reach_trials()
    with first.page.expect_response("**/rating"):
        first.rate(10)
    visit, address_in_the_history = first.visit, first.page.url
    second = first.in_new_tab()
    first.page.close()

    for address in (address_in_the_history, second.link):
        second.page.goto(address)
        second.sees("Welcome back")
        expect(second.page.locator("#withdraw")).to_be_hidden()
        assert first.code not in second.page.content() + str(second.page.context.cookies())
    second.enter_code("AAAA-AAAA-AAAA-AAAA", "Continue", button="text=with my personal code")
    second.sees("That code is not known")

    second.page.fill("#code-entry input", first.code)
    second.page.keyboard.press("Enter")
    second.sees("Image 2 / 3")
    assert second.visit == visit
    assert first.code not in str(second.page.context.cookies())


def test_going_back_does_not_lead_to_the_unfinished_visit_of_the_person_before(sit_down):
    person = sit_down()
    person.shares_the_device = True
    person.reach_trials()
    person.open().page.get_by_role("button", name="Start as a new participant").click()
    person.sees("Before you begin")

    person.page.go_back()

    person.sees("Before you begin")
    assert "#" in person.page.url
    expect(person.page.locator("#withdraw")).to_be_hidden()


def test_a_closing_page_that_is_left_open_gives_up_the_personal_code(sit_down):
    person = sit_down(images=1, completion_code="C0FFEE")
    person.page.clock.install()
    person.reach_trials().rate(10)
    person.finish()
    person.sees("C0FFEE")

    with person.page.expect_navigation():
        person.page.clock.fast_forward("05:01")

    person.sees("C0FFEE")
    expect(person.page.locator("#withdraw")).to_be_hidden()
    assert person.code not in person.page.content()


def test_one_computer_serves_one_participant_after_another(sit_down):
    person = sit_down(images=1).reach_trials()
    person.rate(10)
    person.finish()
    first_code = person.code

    person.page.get_by_role("link", name="Start as a new participant").click()
    person.page.wait_for_selector("[name=adult]")
    person.page.go_back()
    person.page.wait_for_selector("[name=adult]")
    assert first_code not in person.page.content()
    person.go_on_to_trials().rate(90)
    person.finish()

    ratings = Trial.objects.order_by("visit__label").values_list("visit__label", "rating")
    assert dict(ratings) == pytest.approx({"P0001": 10, "P0002": 90}, abs=0.3)
