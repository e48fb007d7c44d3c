"""No answer is lost or doubled."""

import itertools
import os
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest
from playwright.sync_api import expect

from intricacy_web.participation.models import Answer, Visit
from tests.live.participant.driver import READY
from tests.live.processes import free_port, wait_for

pytestmark = pytest.mark.browser


def close_to(*ratings):
    return pytest.approx(ratings, abs=0.3)


def lose_reply(route):
    route.fetch()
    route.abort()


def test_ten_trials_of_failed_saves_and_a_reload(sit_down):
    person = sit_down(images=12, completion_code="C0FFEE").reach_trials()
    faults = itertools.cycle(
        [
            lambda route: route.fulfill(status=500, json={}),
            lambda route: route.fulfill(status=200, body="<p>Sign in to the Wi-Fi"),
            lambda route: route.fulfill(status=404, body="<p>The proxy found nothing"),
            lambda route: route.fulfill(status=429, json={"message": "A proxy's own limit"}),
            lose_reply,
        ]
    )
    person.page.route("**/rating", lambda route: next(faults)(route))
    # The computer's clock keeps being set back.
    person.page.evaluate("() => { let now = Date.now(); Date.now = () => (now -= 60_000); }")
    given = range(5, 100, 8)

    person.rate(*given[:10])
    person.sees("Saving is delayed")
    person.page.reload()
    person.sees("Image 11 / 12")
    person.rate(*given[10:])
    person.sees("Saving your answers")
    assert person.ratings()[1:] == [None] * 11
    assert "C0FFEE" not in person.page.content()

    person.page.unroute_all(behavior="wait")
    person.finish()

    person.sees("C0FFEE")
    assert person.ratings() == close_to(*given)
    assert person.visit.incidents.get().kind == "interruption"
    assert person.page.evaluate("localStorage.length") == 0
    expect(person.page.locator("#lagging")).to_be_hidden()


def test_answers_left_in_a_closed_tab_stay_with_their_own_visit(sit_down):
    first = sit_down().reach_trials()
    first.page.context.route("**/rating", lambda route: route.abort())
    first.rate(10, 20)
    first_visit = first.visit
    first.page.close()

    second = first.in_new_tab()
    second.page.get_by_role("button", name="Start as a new participant").click()
    second.go_on_to_trials().rate(70)
    second.page.context.unroute_all()
    second.rate(80, 90)
    second.finish()

    assert second.ratings() == close_to(70, 80, 90)
    left_behind = first_visit.trials.exclude(rating=None).order_by("position")
    wait_for(lambda: left_behind.count() == 2, 10)
    assert [trial.rating for trial in left_behind] == close_to(10, 20)


def test_a_second_tab_takes_over(sit_down):
    first = sit_down().reach_trials()
    first.page.route("**/rating", lambda route: route.abort())
    first.rate(10)

    second = first.in_new_tab()
    second.page.get_by_role("button", name="Continue").click()
    second.sees("Image 2 / 3")
    first.sees("open in another tab")
    second.rate(20)
    first.page.unroute_all()
    first.page.get_by_role("button", name="Continue here").click()
    first.sees("Image 3 / 3")
    first.rate(30)
    first.finish()

    assert first.ratings() == close_to(10, 20, 30)


def test_on_two_devices_the_first_rating_stays(sit_down):
    home = sit_down().reach_trials()
    away = sit_down(home.study).open()
    away.enter_code(home.code.lower(), "Continue")
    with away.page.expect_response("**/2/rating"):
        away.rate(10, 20)

    home.rate(90)

    home.sees("Image 3 / 3")
    assert home.ratings()[:2] == close_to(10, 20)


def test_a_double_click_answers_once(sit_down):
    person = sit_down(screening="generated").open()
    person.fill_in_consent()
    person.page.get_by_role("button", name="I agree").dblclick()
    person.page.locator("[name=none]").dblclick(delay=60)
    person.sees("2 / 6")
    assert Visit.objects.count() == 1

    person = sit_down().reach_trials()
    person.page.mouse.click(*person.place_of(10))
    person.page.get_by_role("button", name="Next").dblclick(delay=60)
    person.sees("Image 2 / 3")
    person.rate(20, 30)
    person.finish()
    assert person.ratings() == close_to(10, 20, 30)


def test_offline_the_visit_pauses_when_the_loaded_images_run_out(sit_down):
    person = sit_down(images=7).reach_trials()
    person.await_images(5)
    person.page.context.set_offline(True)

    person.rate(10, 20, 30, 40, 50)
    person.sees("Waiting for the next image")
    expect(person.page.locator(READY)).to_have_count(0)

    person.page.context.set_offline(False)
    person.rate(60, 70)
    person.finish()
    assert person.ratings() == close_to(10, 20, 30, 40, 50, 60, 70)
    assert not person.visit.incidents.exists()


def test_a_start_whose_reply_is_lost_survives_a_reload_on_a_shared_device(sit_down):
    person = sit_down().open()
    person.page.route("**/start", lambda route: route.abort())
    person.page.route("**/start", lose_reply, times=1)
    person.shares_the_device = True
    person.fill_in_consent()
    person.proceed()
    person.sees("cannot be reached")
    for _ in range(2):
        person.page.reload()
        person.sees("Adjust your screen")
    assert Visit.objects.count() == 1


def test_the_first_and_the_last_request_survive_a_reload(sit_down):
    person = sit_down(id_parameter="id").open("?id=42")
    person.page.route("**/start", lambda route: route.abort())
    person.page.route("**/start", lose_reply, times=1)
    person.page.check("[name=adult]")
    person.proceed()
    person.sees("cannot be reached")
    person.page.reload()
    person.sees("Welcome back")
    person.proceed()
    person.calibrate()
    person.proceed()
    person.rate(10, 20, 30)

    person.page.route("**/steps/questions", lambda route: route.abort())
    person.page.fill("textarea", "A long answer")
    person.proceed()
    person.page.reload()
    person.sees("Saving your answers")
    person.page.unroute_all()

    person.sees("all your answers are saved")
    assert Answer.objects.get().text == "A long answer"


def test_a_browser_that_blocks_cookies_and_storage(sit_down):
    person = sit_down()
    person.block_storage()
    with person.page.expect_response("**/rating"):
        person.reach_trials().rate(10)
    person.page.reload()
    with person.page.expect_response("**/rating"):
        person.rate(20)
    person.open().enter_code(person.code, "Continue")
    person.rate(30)
    person.finish()
    assert person.ratings() == close_to(10, 20, 30)


@contextmanager
def server_process(settings, port, log):
    """A server on the tests' own database and images, which is killed on leaving."""
    command = [
        sys.executable,
        "-m",
        "django",
        "runserver",
        str(port),
        "--noreload",
        "--skip-checks",
    ]
    environment = os.environ | {
        "DJANGO_SETTINGS_MODULE": "intricacy_web.settings",
        "INTRICACY_DATA_DIR": str(settings.DATA_DIR),
        "DATABASE_URL": f"sqlite:///{settings.DATABASES['default']['NAME']}",
    }

    def answers():
        try:
            return httpx.get(f"http://127.0.0.1:{port}/static/frontend/main.js", timeout=20)
        except httpx.ConnectError:
            return False

    with subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
        try:
            wait_for(answers)
            yield
        finally:
            process.kill()


def test_the_server_is_killed_and_restarted(sit_down, settings, tmp_path):
    port, log_file = free_port(), tmp_path / "log"
    person = sit_down(site=f"http://127.0.0.1:{port}", images=7, id_parameter="id")
    with log_file.open("w") as log:
        with server_process(settings, port, log):
            person.reach_trials("?id=outside-4711").await_images(5)
        person.rate(10, 20, 30, 40, 50)
        person.sees("Waiting for the next image")
        with server_process(settings, port, log):
            person.rate(60, 70)
            person.finish()

    assert person.ratings() == close_to(10, 20, 30, 40, 50, 60, 70)
    assert not person.visit.incidents.exists()
    assert "outside-4711" not in log_file.read_text()
