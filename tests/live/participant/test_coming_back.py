"""A reload loses nothing, and whoever opens the link again is told where they stand."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import Error, expect

from intricacy_web.participation.models import Answer, Visit

pytestmark = pytest.mark.browser


@pytest.mark.parametrize("has_storage", [True, False], ids=["storage", "none"])
def test_the_code_that_was_noted_at_consent_is_the_visits(sit_down, has_storage):
    person = sit_down()
    if not has_storage:
        person.block_storage()
    noted = person.open().page.inner_text("main code")
    person.page.reload()
    person.page.wait_for_selector("[name=adult]")
    person.study.consent_text = "Changed meanwhile"
    person.study.save()
    person.fill_in_consent()
    person.proceed()
    person.sees("Please reload the page")
    person.page.reload()
    person.consent()

    later = sit_down(person.study).open()
    later.enter_code(noted, "Continue")

    later.sees("Adjust your screen")


def test_a_code_that_was_shown_to_one_person_is_not_given_to_the_next(sit_down):
    person = sit_down(id_parameter="id")
    codes = [person.open(f"?id={who}").page.inner_text("main code") for who in (41, 42)]
    person.press("I do not agree")
    codes.append(person.open("?id=42").page.inner_text("main code"))
    assert len(set(codes)) == 3


def test_a_reload_keeps_the_plates_and_what_was_typed(sit_down):
    person = sit_down(images=1, screening="generated", closing_questions="Why?\nWhat else?")
    person.shares_the_device = True
    page = person.open().consent().page
    person.read_plates(part=slice(2))
    person.sees("3 / 6")
    page.fill("[name=number]", "7")
    page.reload()
    expect(page.locator("[name=number]")).to_have_value("7")
    person.read_plates(part=slice(2, None))

    expect(page.locator("[name=dark_bands]")).to_have_value("")
    page.select_option("[name=light_bands]", "4")
    page.reload()
    expect(page.locator("[name=light_bands]")).to_have_value("4")
    person.calibrate()
    person.proceed()
    person.rate(10)

    expect(page.get_by_label("Why?")).to_have_value("")
    page.get_by_label("What else?").fill("Edges,\nand colours")
    page.reload()
    expect(page.get_by_label("What else?")).to_have_value("Edges,\nand colours")
    person.proceed()

    person.sees("all your answers are saved")
    assert [each.text for each in Answer.objects.order_by("position")] == [
        "",
        "Edges,\nand colours",
    ]
    assert "colours" not in page.evaluate("JSON.stringify(sessionStorage)")


def test_a_reload_while_offline_does_not_lock_someone_out_of_a_shared_device(sit_down):
    person = sit_down()
    person.shares_the_device = True
    person.reach_trials().await_images(3)
    person.page.context.set_offline(True)
    person.rate(10)
    with person.page.expect_event("load"), pytest.raises(Error, match="DISCONNECTED"):
        person.page.reload()

    with person.page.expect_event("load"):  # the browser's error page reloads itself
        person.page.context.set_offline(False)

    person.sees("Image 2 / 3")
    person.rate(20, 30)
    person.finish()
    assert person.ratings() == pytest.approx([10, 20, 30], abs=0.3)


def test_an_outside_id_is_never_led_to_a_consent_that_cannot_succeed(sit_down):
    person = sit_down(id_parameter="id").open("?id=Ab42").consent()

    person.open("?id=aB42").sees("You have already started")
    expect(person.page.locator("#view button")).to_have_text(["Continue"])
    person.check_page()

    elsewhere = sit_down(person.study).open("?id=Ab42")
    elsewhere.sees("each person can take part once")
    elsewhere.enter_code(person.code, "Continue")
    elsewhere.sees("Adjust your screen")


@pytest.mark.parametrize("is_shared", [False, True], ids=["own", "shared"])
@pytest.mark.parametrize("has_expired", [False, True], ids=["finished", "expired"])
def test_someone_whose_visit_is_over_is_told_so(sit_down, is_shared, has_expired):
    person = sit_down(images=1, completion_code="C0FFEE", ask_closing_questions=False)
    person.shares_the_device = is_shared
    person.reach_trials()
    closing_words = "This visit has ended" if has_expired else "C0FFEE"
    if has_expired:
        Visit.objects.update(last_seen_at=timezone.now() - timedelta(hours=25))
    else:
        person.rate(10)
        person.sees(closing_words)
    person.page.close()

    back = person.in_new_tab()

    back.sees("your visit cannot be finished" if has_expired else "their visit is over")
    assert "C0FFEE" not in back.page.content()
    if is_shared:
        back.enter_code(person.code, "Continue", button="text=with my personal code")
    else:
        back.press("Show my closing page")
    back.sees(closing_words)
    back.open().press("Start as a new participant")
    assert back.consent().code != person.code
