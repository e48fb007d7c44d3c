"""The slider and the stimulus."""

import io
from functools import partial

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial
from tests.factories import make_stimulus, make_study
from tests.live.participant.driver import READY

pytestmark = pytest.mark.browser


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"))


def window(width, height):
    return {"width": width, "height": height}


def test_the_mouse(sit_down):
    person = sit_down().reach_trials()
    page = person.page
    submit = page.get_by_role("button", name="Next")
    submit.click(force=True)
    person.sees("Click or move the slider first")
    person.sees("Image 1 / 3")

    x, y = person.place_of(50)
    page.mouse.click(x + 9, y)  # on the thumb, off its centre
    expect(page.locator("output")).to_be_hidden()
    submit.click()
    for end in (0, 999):
        person.await_trial()
        assert page.input_value("[type=range]") == "50"
        page.mouse.move(x, y)
        page.mouse.down()
        page.mouse.move(end, y - 200, steps=3)
        page.mouse.up()
        page.mouse.move(x, y)
        submit.click()
    person.finish()

    assert person.ratings() == [50, 0, 100]


def test_on_a_phone_the_slider_takes_the_whole_width(sit_down):
    person = sit_down(device={"viewport": {"width": 375, "height": 667}}).reach_trials()
    assert person.page.locator(".track input").bounding_box()["width"] > 330
    expect(person.page.locator(".scale button")).to_be_in_viewport(ratio=1)


def test_the_keyboard_alone_from_consent_to_the_end(sit_down):
    person = sit_down().open()

    def press(ready, *keys):
        person.page.wait_for_selector(ready)
        for key in keys:
            person.page.keyboard.press(key)

    press("[name=adult]", "Tab", "3", "0", "Tab", "Tab", "Space", "Tab", "Space", "Tab", "Enter")
    press(".chart", "Tab", "8", "Tab", "9", "Tab", "Enter")
    press("text=Instructions", "Tab", "Enter")
    press(READY, "Enter", "Space", "Enter")
    press(READY, "ArrowRight", "ArrowRight", "Enter")
    press(READY, "End", "PageDown", "Tab", "Enter")
    press("textarea", "Tab", "x", "Tab", "Enter")

    person.sees("all your answers are saved")
    assert person.ratings() == [50, 52, 90]
    assert (person.visit.age, person.visit.dark_bands, person.visit.light_bands) == (30, 8, 9)


def test_touch_with_a_hidden_thumb_and_a_number(sit_down):
    tablet = {"has_touch": True, "is_mobile": True, "device_scale_factor": 2}
    person = sit_down(device=tablet, hide_thumb=True, show_number=True).reach_trials()
    page = person.page
    x, y = person.place_of(50)

    def has_thumb():
        above_the_line = {"x": x - 5, "y": y - 10, "width": 10, "height": 4}
        return (pixels(page.screenshot(clip=above_the_line)) != 128).any()

    assert not has_thumb()
    page.touchscreen.tap(*person.place_of(51))
    assert has_thumb()
    expect(page.locator("output")).to_have_text("51")
    page.get_by_role("button", name="Next").tap()
    person.await_trial()
    assert not has_thumb()

    finger = page.context.new_cdp_session(page)
    for kind, ratings in [("touchStart", [30]), ("touchMove", [80]), ("touchEnd", [])]:
        points = [{"x": person.place_of(rating)[0], "y": y} for rating in ratings]
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
        page.wait_for_timeout(200)  # lifted in motion it is a fling, and the next tap only stops it
    with page.expect_response("**/2/rating"):
        page.get_by_role("button", name="Next").tap()

    assert person.ratings()[:2] == pytest.approx([51, 80], abs=0.3)
    assert Trial.objects.get(position=1).pixel_ratio == 2


def test_the_pixels_on_the_screen_are_the_stored_ones(sit_down):
    study = make_study(screening="off")
    stimulus = make_stimulus(study, "odd.png", 30, width=301, height=203)
    person = sit_down(study).reach_trials()

    screen = pixels(person.page.locator(".stage").screenshot())

    rows, columns = np.nonzero((screen != 128).any(axis=2))
    shown = screen[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    with stimulus.image.open() as file:
        np.testing.assert_array_equal(shown, pixels(file.read()))


def test_all_stimuli_shrink_by_one_factor_that_outlasts_a_reload(sit_down):
    study = make_study(screening="off")
    for seed, size in enumerate([(800, 500), (500, 800), (100, 100)]):
        make_stimulus(study, f"{seed}.png", seed, *size)
    person = sit_down(study).reach_trials()
    scale = person.visit.display_scale
    assert 0.5 < scale < 700 / 800

    for trial in person.visit.trials.order_by("position"):
        person.await_trial()
        box = person.page.locator(".stage img").bounding_box()
        size = [scale * trial.stimulus.width, scale * trial.stimulus.height]
        assert [box["width"], box["height"]] == pytest.approx(size, abs=0.05)
        expect(person.page.locator(".stage img")).to_be_in_viewport(ratio=1)
        with person.page.expect_response("**/rating"):
            person.rate(40)
        trial.refresh_from_db()
        assert [trial.shown_width, trial.shown_height] == pytest.approx(size)
        if trial.position == 1:
            person.page.set_viewport_size(window(1200, 1100))
            person.page.reload()


def test_a_window_that_is_too_small_pauses_the_visit(sit_down):
    study = make_study(screening="off", min_scale=0.5)
    make_stimulus(study, "large.png", 1, 800, 800)
    person = sit_down(study, device={"viewport": window(1000, 500)}).open()
    person.sees("make this window larger")
    person.page.set_viewport_size(window(1000, 700))
    person.go_on_to_trials()

    person.page.set_viewport_size(window(1000, 500))
    person.sees("make this window larger")
    person.rate(10)
    person.page.set_viewport_size(window(1000, 700))
    expect(person.page.locator("#cramped")).to_be_hidden()
    person.rate(20)
    person.finish()

    assert person.ratings() == pytest.approx([20], abs=0.3)
    assert Trial.objects.get().lost_focus


def test_practice_images_and_attention_checks_fit_without_shrinking_the_stimuli(sit_down):
    study = make_study(images=1, screening="off", practice_trials=1, attention_checks=1)
    make_stimulus(study, "large.png", 1, 900, 900, is_practice=True)
    person = sit_down(study, device={"viewport": window(560, 500)}).reach_trials()
    person.rate(10)
    person.sees("That was the practice")
    person.proceed()
    person.rate(20, 30)
    person.finish()
    practice, main, check = Trial.objects.order_by("position")
    assert practice.shown_width == practice.shown_height < 500
    assert (main.shown_width, round(check.shown_width)) == (96, 560)


def test_a_few_images_are_loaded_ahead_and_need_no_network_to_be_shown(sit_down):
    person = sit_down(images=12)
    fetched = []
    person.page.on("request", lambda sent: sent.url.endswith("/image") and fetched.append(sent))
    person.reach_trials().await_images(5)
    assert len(fetched) == 5
    person.page.route("**/api/**", lambda route: route.abort())
    person.page.keyboard.press("Space")

    is_up_by_the_next_frame = """async () => {
        const before = document.querySelector(".stage img");
        document.querySelector(".trial").requestSubmit();
        await new Promise(requestAnimationFrame);
        const after = document.querySelector(".stage img");
        return after !== before && after.complete && after.naturalWidth > 0;
    }"""
    assert person.page.evaluate(is_up_by_the_next_frame)


def test_the_clock_and_the_slider_wait_for_the_image(sit_down):
    person = sit_down(images=1)
    page, held = person.page, []
    page.route("**/image", lambda route: held.append(route))
    person.open().consent()
    person.calibrate()
    person.proceed()
    person.sees("Waiting for the next image")
    page.mouse.click(*person.place_of(10))
    page.locator("[type=range]").press("End")
    page.keyboard.press("Enter")
    assert page.input_value("[type=range]") == "50"

    released = page.evaluate("performance.now()")
    held.pop().continue_()
    person.await_trial()
    page.wait_for_timeout(200)
    person.rate(20)
    answered = page.evaluate("performance.now()")
    person.finish()

    trial = Trial.objects.get()
    assert trial.rating == pytest.approx(20, abs=0.3)
    assert 200 <= trial.response_ms <= answered - released + 17  # a frame's time may be its start


def test_the_blank_interval_and_a_loss_of_focus(sit_down):
    person = sit_down(blank_ms=300).reach_trials()
    person.page.keyboard.press("Space")
    blank_ms = """() => new Promise((resolve) => {
        const stage = document.querySelector(".stage"), start = performance.now();
        new MutationObserver(() => stage.querySelector("img") && resolve(performance.now() - start))
            .observe(stage, { childList: true });
        document.querySelector(".trial").requestSubmit();
    })"""
    assert person.page.evaluate(blank_ms) >= 299
    person.await_trial()
    # A headless window never loses the focus by itself.
    person.page.evaluate("dispatchEvent(new Event('blur'))")
    person.rate(20, 30)
    person.finish()
    lost = Trial.objects.order_by("position").values_list("lost_focus", flat=True)
    assert list(lost) == [False, True, False]


def test_a_failed_load_is_tried_again_and_reported_only_if_the_image_is_at_fault(sit_down):
    replies = [
        {"status": 503, "json": {"detail": "The image's file is missing from storage."}},
        {"body": "no picture", "content_type": "image/png"},
        {"status": 502},
        {"status": 500, "body": "<p>The database is restarting"},
        {"status": 503, "json": {"message": "A proxy's own"}},
        {"body": "<p>Sign in to the Wi-Fi", "content_type": "text/html"},
    ]
    person = sit_down(images=len(replies))
    for position, reply in enumerate(replies, 1):
        answer = partial(lambda reply, route: route.fulfill(**reply), reply)
        person.page.route(f"**/{position}/image", answer, times=1)
    person.reach_trials().rate(*[10] * len(replies))
    person.finish()
    failed = person.visit.incidents.filter(kind="load_failure").values_list("stimulus")
    assert sorted(failed) == sorted(Trial.objects.filter(position__lte=2).values_list("stimulus"))


def test_an_image_that_never_loads_is_left_out(sit_down, monkeypatch):
    monkeypatch.setattr("intricacy_web.participation.models.trial.MAX_FAILED_LOADS", 2)
    person = sit_down().open()
    person.consent()
    lost = person.visit.trials.get(position=2).stimulus
    for file in (lost.image, lost.original):
        file.storage.delete(file.name)
    person.calibrate()
    person.proceed()
    person.rate(10)
    person.sees("Image 3 / 3")
    person.rate(30)
    person.finish()
    assert person.ratings() == pytest.approx([10, None, 30], abs=0.3)
    assert person.visit.status == "finished"


def test_a_request_for_an_image_that_hangs_is_given_up(sit_down):
    person = sit_down(images=1)
    person.page.clock.install()
    person.page.route("**/image", lambda route: None, times=1)
    person.open().consent()
    person.calibrate()
    with person.page.expect_request("**/image"):
        person.proceed()
    person.page.clock.fast_forward(16_000)
    person.await_trial()


def test_the_chart_is_pixel_exact(sit_down):
    person = sit_down(device={"viewport": window(777, 700), "device_scale_factor": 1.25}).open()
    person.consent()
    person.page.wait_for_selector(".chart")
    strips = [pixels(strip.screenshot()) for strip in person.page.locator("svg").all()]
    # The screenshot of an element may take in a pixel of its surround.
    levels = [np.unique(strip[2:-2, 2:-2]).tolist() for strip in strips]
    assert levels == [list(range(0, 256, 17)), list(range(0, 37, 4)), list(range(219, 256, 4))]
