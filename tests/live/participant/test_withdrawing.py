"""A withdrawal is never lost, and the page never claims one that has not happened."""

import pytest
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial, Visit
from tests.live.processes import wait_for

pytestmark = pytest.mark.browser
ERASED = "Your answers have been erased"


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


def withdraw_offline(person):
    with person.page.expect_response("**/rating"):
        person.reach_trials().rate(10)
    person.await_images(3)
    person.page.context.set_offline(True)
    person.rate(20)
    person.page.click("#withdraw")
    person.press("Erase my answers")
    person.sees("may still hold your answers")
    assert ERASED not in person.page.inner_text("body")
    assert Trial.objects.exclude(rating=None).count() == 1


def test_a_withdrawal_confirmed_offline_waits_for_the_connection(sit_down):
    person = sit_down()
    sent = []
    withdraw_offline(person)
    person.page.keyboard.press("Escape")
    expect(person.page.locator("dialog")).to_have_count(1)
    person.check_page("#withdrawing[open]")
    person.page.on("request", lambda request: sent.append(request.url))

    person.page.context.set_offline(False)

    person.sees(ERASED)
    expect(person.page.locator("dialog")).to_have_count(0)
    person.shows_no_trace_of(person.code)
    assert not Trial.objects.exists()
    assert not [url for url in sent if url.endswith("/rating")]


@pytest.mark.parametrize("is_shared", [False, True], ids=["own", "shared"])
def test_a_withdrawal_confirmed_offline_outlasts_its_tab(sit_down, is_shared):
    person = sit_down()
    person.shares_the_device = is_shared
    withdraw_offline(person)
    # Closing ends the page's simulated outage a moment before it ends its scripts.
    person.page.goto("about:blank")
    person.page.close()
    person.page.context.set_offline(False)
    assert Visit.objects.get().status != "withdrawn"

    back = person.in_new_tab()

    wait_for(lambda: Visit.objects.get().status == "withdrawn", 10)
    assert not Trial.objects.exists()
    if is_shared:
        back.enter_code(person.code, "Continue")
    back.sees(ERASED)


def test_a_withdrawal_by_code_outlasts_a_reload_without_storage(sit_down):
    person = sit_down().open().consent()
    later = sit_down(person.study)
    later.block_storage()
    later.page.route("**/withdraw", lambda route: route.abort())
    later.open().enter_code(person.code, "Withdraw")
    later.press("Erase my answers")
    later.sees("may still hold your answers")

    later.page.reload()
    later.sees("may still hold your answers")
    later.page.unroute_all()

    later.sees(ERASED)
    assert Visit.objects.get().status == "withdrawn"
