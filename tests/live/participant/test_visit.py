"""Whole visits: their endings, the participant's rights, previews and accessibility."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial, Visit
from tests.conftest import CHECKOUT
from tests.factories import make_researcher, make_study
from tests.live.participant.driver import Driver

pytestmark = pytest.mark.browser
AXE = CHECKOUT / "node_modules" / "axe-core" / "axe.min.js"
EXIT = "https://recruiter.example/{}?who={{id}}"


@pytest.mark.parametrize(
    ("language", "width", "height"), [("en", 1024, 700), ("it", 768, 1024)], ids=["en", "it"]
)
def test_every_step_is_accessible_and_fits_a_tablet(sit_down, language, width, height):
    if not AXE.exists():
        pytest.skip("axe-core is not installed: run npm ci")
    tablet = {"viewport": {"width": width, "height": height}, "has_touch": True}
    settings = {"completion_code": "C0FFEE", "exit_completed": "https://recruiter.example/"}
    person = sit_down(
        device=tablet, language=language, images=1, practice=1, screening="generated", **settings
    )
    page = person.page
    page.add_init_script(path=AXE)

    def check(ready):
        page.wait_for_selector(ready)
        found = page.evaluate("axe.run({ preload: false })")["violations"]
        assert not [(rule["id"], rule["nodes"][0]["html"]) for rule in found], ready
        overflows = "(parts) => parts.some((part) => part.scrollWidth > part.clientWidth)"
        assert not page.locator("header, #view, .trial, dialog").evaluate_all(overflows), ready

    person.open()
    check("[name=adult]")
    page.click("#have-code")
    check("#code-entry[open]")
    page.keyboard.press("Escape")
    person.consent()
    check(".plate img")
    person.read_plates()
    check(".chart")
    person.calibrate()
    check(".card .note")
    person.proceed()
    person.await_trial()
    page.keyboard.press("Enter")
    check(".hint")
    expect(page.locator(".controls")).to_be_in_viewport(ratio=1)
    person.rate(10)
    check(".card")
    person.proceed()
    page.route("**/rating", lambda route: route.abort(), times=2)
    person.rate(20)
    check(".card")
    check("textarea")
    person.open()
    check("[name=continue]")
    person.proceed()
    person.finish()
    check(".exit")
    page.click("#withdraw")
    check("#withdrawal[open]")
    page.set_viewport_size({"width": 400, "height": 220})
    person.open()
    check("#cramped")
    assert Visit.objects.usable().count() == 1


def test_a_researchers_wording_is_shown_as_text(sit_down):
    fields = ["consent_text", "instructions", "question", "low_label", "high_label"]
    texts = {field: f"<b>{field}</b> & </template>" for field in [*fields, "closing_questions"]}
    person = sit_down(images=1, **texts).open()
    person.sees(texts["consent_text"])
    person.consent()
    person.calibrate()
    person.sees(texts["instructions"])
    person.proceed()
    for field in fields[2:]:
        person.sees(texts[field])
    person.rate(10)
    person.sees(texts["closing_questions"])


def test_screening_out_is_final_and_leads_to_its_exit(sit_down):
    exits = {f"exit_{name}": EXIT.format(name) for name in ("screened_out", "no_consent")}
    person = sit_down(screening="generated", id_parameter="id", **exits).open("?id=4%262")
    way_out = person.page.locator(".exit")
    person.page.get_by_role("button", name="I do not agree").click()
    expect(way_out).to_have_attribute("href", "https://recruiter.example/no_consent?who=4%262")
    assert not Visit.objects.exists()

    person.page.reload()
    person.consent()
    person.read_plates(wrong=1)
    person.sees("not a test of your eyesight")
    person.page.reload()
    person.sees("not a test of your eyesight")
    expect(way_out).to_have_attribute("href", "https://recruiter.example/screened_out?who=4%262")

    person.open("?id=4%262").sees("not a test of your eyesight")


def test_a_link_opened_twice_does_not_cost_the_first_tab_its_visit(sit_down):
    first = sit_down(id_parameter="id").open("?id=42")
    second = Driver(first.page.context.new_page(), first.site, first.study).open("?id=42")
    first.consent()
    second.page.check("[name=adult]")
    second.proceed()
    second.sees("each person can take part once")

    first.page.reload()

    first.sees("Adjust your screen")


def test_the_next_person_cannot_reopen_or_withdraw_a_finished_visit(sit_down):
    person = sit_down(images=1, completion_code="C0FFEE").reach_trials()
    person.rate(10)
    person.finish()
    person.sees("C0FFEE")
    person.sees(person.code)

    person.page.reload()
    person.sees("C0FFEE")
    expect(person.page.locator("#withdraw")).to_be_hidden()
    assert person.code not in person.page.content() + str(person.page.context.cookies())

    person.open().sees("Before you begin")
    assert "C0FFEE" not in person.page.content()


def test_someone_who_closed_the_tab_continues_without_their_code(sit_down):
    person = sit_down().reach_trials()
    with person.page.expect_response("**/rating"):
        person.rate(10)
    back = Driver(person.page.context.new_page(), person.site, person.study)
    person.page.close()

    back.open().page.get_by_role("button", name="Continue", exact=True).click()

    back.sees("Image 2 / 3")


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
    second = Driver(first.page.context.new_page(), first.site, first.study)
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


def test_finishing_in_an_older_tab_does_not_cost_the_next_person_their_visit(sit_down):
    first = sit_down(images=1)
    first.shares_the_device = True
    first.reach_trials().rate(10)
    second = Driver(first.page.context.new_page(), first.site, first.study).open()
    second.page.get_by_role("button", name="Start as a new participant").click()
    second.shares_the_device = True
    second.go_on_to_trials()

    first.finish()
    first.page.wait_for_function("() => history.state?.length !== 19")  # the code is given up
    second.page.reload()

    second.rate(70)
    second.finish()
    assert second.ratings() == pytest.approx([70], abs=0.3)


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


def test_withdrawing_on_the_way(sit_down):
    person = sit_down().open()
    person.consent()
    withdraw = person.page.locator("#withdraw")
    withdraw.click()
    person.sees(person.code)
    person.page.get_by_role("button", name="Stay in the study").click()
    person.calibrate()
    person.proceed()
    with person.page.expect_response("**/rating"):
        person.rate(10)
    person.page.route("**/rating", lambda route: route.abort())
    person.rate(20)

    withdraw.click()
    person.page.get_by_role("button", name="Erase my answers").click()

    person.sees("Your answers have been erased")
    assert not Trial.objects.exists()
    assert person.page.evaluate("localStorage.length") == 0


def test_withdrawing_later_from_a_closed_study_with_the_personal_code(sit_down):
    person = sit_down(images=1, participant_quota=1).reach_trials()
    person.rate(10)
    person.finish()

    later = sit_down(person.study).open()
    later.sees("not taking new participants")
    later.enter_code("AAAA-AAAA-AAAA-AAAA", "Withdraw")
    later.sees("That code is not known")
    later.page.keyboard.press("Escape")
    later.enter_code(person.code, "Withdraw")
    later.page.get_by_role("button", name="Erase my answers").click()

    later.sees("Your answers have been erased")
    assert not Trial.objects.exists()


def test_a_visit_that_has_expired_or_is_gone(sit_down):
    person = sit_down().reach_trials()
    Visit.objects.update(last_seen_at=timezone.now() - timedelta(hours=25))
    person.rate(10)
    person.sees("time allowed for coming back has run out")

    person = sit_down(person.study).reach_trials()
    Trial.objects.all().delete()
    Visit.objects.all().delete()
    person.rate(10)
    person.sees("Before you begin")


def test_a_preview_can_skip_every_step(sit_down, client):
    researcher = make_researcher()
    client.force_login(researcher)
    person = sit_down(make_study(researcher, images=3, state="draft", id_parameter="id"))
    session = client.cookies["sessionid"]
    person.page.context.add_cookies(
        [{"name": session.key, "value": session.value, "url": person.site}]
    )
    person.open("preview/").consent()

    for heading in ["What number", "Adjust your", "Instructions", "How complex", "Nearly done"]:
        expect(person.page.locator("#view h1")).to_contain_text(heading, timeout=10_000)
        person.page.click("#skip")

    person.sees("Preview: not counted")
    person.sees("all your answers are saved")
    assert not Visit.objects.counted().exists()
