"""A participant at a real browser."""

import pytest
from playwright.sync_api import expect

from intricacy_web.participation import screening
from intricacy_web.participation.models import Visit
from tests.conftest import CHECKOUT

READY = ".trial[data-slider=untouched]"
AXE = CHECKOUT / "node_modules" / "axe-core" / "axe.min.js"
PHONE = {"viewport": {"width": 360, "height": 560}, "has_touch": True, "is_mobile": True}
TABLET = PHONE | {"viewport": {"width": 600, "height": 800}}


class Driver:
    """It finds things by their place, not their wording, so that it works in any language."""

    shares_the_device = False

    def __init__(self, page, site, study):
        self.page, self.site, self.study = page, site, study
        self.link = site + study.participant_path

    @property
    def visit(self):
        return Visit.objects.get(token=self.page.evaluate("location.hash.slice(1)"))

    def ratings(self):
        return list(self.visit.trials.order_by("position").values_list("rating", flat=True))

    def open(self, query=""):
        self.page.goto(self.link + query)
        return self

    def in_new_tab(self, query=""):
        return Driver(self.page.context.new_page(), self.site, self.study).open(query)

    def sign_in(self, client, researcher):
        client.force_login(researcher)
        session = client.cookies["sessionid"]
        self.page.context.add_cookies(
            [{"name": session.key, "value": session.value, "url": self.site}]
        )
        return self

    def block_storage(self):
        self.page.add_init_script("""
            for (const name of ["localStorage", "sessionStorage"])
                Object.defineProperty(window, name, { get() { throw new DOMException() } });
            Object.defineProperty(document, "cookie", { get: () => "", set() {} });
            window.BroadcastChannel = function () { throw new DOMException() };  // as in Firefox
        """)

    def press(self, name):
        self.page.get_by_role("button", name=name).click()

    def check_page(self, ready="#view h1"):
        """It passes axe, and nothing runs off the side."""
        if not AXE.exists():
            pytest.skip("axe-core is not installed: run npm ci")
        self.page.wait_for_selector(ready)
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text("utf-8"))
        found = self.page.evaluate("axe.run({ preload: false })")["violations"]
        assert not [(rule["id"], rule["nodes"][0]["html"]) for rule in found], ready
        overflows = "(parts) => parts.some((part) => part.scrollWidth > part.clientWidth)"
        parts = self.page.locator("header, #view, .trial, dialog")
        assert not parts.evaluate_all(overflows), ready

    def shows_no_trace_of(self, code):
        """Neither the page nor what the browser holds for it gives the personal code away."""
        expect(self.page.locator("#withdraw")).to_be_hidden()
        held = self.page.evaluate("JSON.stringify([sessionStorage, localStorage, history.state])")
        assert code not in self.page.content() + str(self.page.context.cookies()) + held

    def proceed(self):
        self.page.locator("#view:not([inert]) button").first.click()

    def fill_in_consent(self):
        self.page.check("[name=adult]")
        if self.page.locator("[name=device]").count():
            self.page.check("[value=shared]" if self.shares_the_device else "[value=own]")

    def consent(self):
        self.fill_in_consent()
        self.code = self.page.inner_text("main code")
        self.proceed()
        self.page.wait_for_selector("#withdraw")
        return self

    def plate_answers(self):
        return [plate.answer for plate in screening.plates_of(self.visit)]

    def read_plates(self, wrong=0, part=slice(None)):
        answers = self.plate_answers()
        for number, answer in list(enumerate(answers, 1))[part]:
            expect(self.page.locator(".count")).to_have_text(f"{number} / {len(answers)}")
            if number <= wrong:
                self.page.click("[name=none]")
            else:
                self.page.fill("[name=number]", answer)
                self.page.keyboard.press("Enter")

    def calibrate(self):
        self.page.select_option("[name=dark_bands]", "7")
        self.page.select_option("[name=light_bands]", "9")
        self.proceed()
        self.page.wait_for_selector(".chart", state="detached")

    def reach_trials(self, query=""):
        return self.open(query).go_on_to_trials()

    def go_on_to_trials(self):
        self.consent()
        if self.study.screening != "off":
            self.read_plates()
        self.calibrate()
        self.proceed()
        self.await_trial()
        return self

    def await_trial(self):
        self.page.wait_for_selector(READY)

    def await_images(self, count):
        fetched = """async (count) => {
            const all = () => performance.getEntriesByType("resource");
            while (all().filter(({ name }) => name.endsWith("/image")).length < count)
                await new Promise(requestAnimationFrame);
            await new Promise((resolve) => setTimeout(resolve, 150));  // to be decoded
        }"""
        self.page.evaluate(fetched, count)

    def enter_code(self, code, action, button="#have-code"):
        self.page.click(button)
        self.page.fill("#code-entry input", code)
        self.page.locator("#code-entry").get_by_role("button", name=action).click()

    def place_of(self, rating):
        box = self.page.locator(".track input").bounding_box()
        return box["x"] + 14 + (box["width"] - 28) * rating / 100, box["y"] + box["height"] / 2

    def rate(self, *ratings):
        for rating in ratings:
            self.await_trial()
            self.page.mouse.click(*self.place_of(rating))
            self.page.keyboard.press("Enter")

    def finish(self, text="The detail"):
        self.page.fill("textarea", text)
        self.proceed()
        self.page.wait_for_selector("main .personal")

    def sees(self, text, seconds=10):
        expect(self.page.get_by_text(text).locator("visible=true")).to_be_visible(
            timeout=1000 * seconds
        )
