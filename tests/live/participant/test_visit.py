"""Whole visits: their endings, previews and accessibility."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial, Visit
from tests.factories import make_researcher, make_study

pytestmark = pytest.mark.browser
EXIT = "https://recruiter.example/{}?who={{id}}"


@pytest.mark.parametrize(
    ("language", "width", "height"), [("en", 1024, 700), ("it", 768, 1024)], ids=["en", "it"]
)
def test_every_step_is_accessible_and_fits_a_tablet(sit_down, language, width, height):
    tablet = {"viewport": {"width": width, "height": height}, "has_touch": True}
    settings = {"completion_code": "C0FFEE", "exit_completed": "https://recruiter.example/"}
    settings["devices"] = "phones"  # which the tablet is taken for when it shrinks
    person = sit_down(
        device=tablet, language=language, images=1, practice=1, screening="generated", **settings
    )
    page, check = person.page, person.check_page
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
    person.open()
    check("[name=continue]")
    page.set_viewport_size({"width": 400, "height": 220})
    page.locator("#view .quiet").click()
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
    second = first.in_new_tab("?id=42")
    first.consent()
    second.page.check("[name=adult]")
    second.proceed()
    second.sees("each person can take part once")

    first.page.reload()

    first.sees("Adjust your screen")


def test_someone_who_closed_the_tab_continues_without_their_code(sit_down):
    person = sit_down().reach_trials()
    with person.page.expect_response("**/rating"):
        person.rate(10)
    back = person.in_new_tab()
    person.page.close()

    back.page.get_by_role("button", name="Continue", exact=True).click()

    back.sees("Image 2 / 3")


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
    person = sit_down(make_study(researcher, images=3, state="draft", id_parameter="id"))
    person.sign_in(client, researcher).open("preview/").consent()

    for heading in ["What number", "Adjust your", "Instructions", "How complex", "Nearly done"]:
        expect(person.page.locator("#view h1")).to_contain_text(heading, timeout=10_000)
        person.page.click("#skip")

    person.sees("Preview: not counted")
    person.sees("all your answers are saved")
    assert not Visit.objects.counted().exists()
