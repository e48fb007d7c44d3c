"""A whole visit in Firefox and in WebKit, as Debian builds them, driven through WebDriver."""

import os
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from django.contrib.staticfiles.handlers import StaticFilesHandler
from selenium import webdriver
from selenium.common.exceptions import StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.remote.client_config import ClientConfig
from selenium.webdriver.remote.remote_connection import RemoteConnection
from selenium.webdriver.support.select import Select
from selenium.webdriver.support.wait import WebDriverWait

from intricacy_web.participation.models import Visit
from intricacy_web.participation.screening import plates_of
from tests.factories import make_study
from tests.live.participant.driver import READY
from tests.live.processes import Service, free_port, program

pytestmark = pytest.mark.live


def firefox(port, proxy):
    options = webdriver.FirefoxOptions()
    options.binary_location = program("firefox-esr")
    options.add_argument("-headless")
    # Loopback addresses never go through a proxy, so this stops only what the browser itself asks.
    options.proxy = webdriver.Proxy({"httpProxy": proxy, "sslProxy": proxy})
    options.set_preference("network.proxy.failover_direct", False)
    options.set_preference("network.proxy.allow_bypass", False)
    options.set_preference("network.trr.mode", 5)
    options.set_preference("network.dns.disabled", True)
    return ["geckodriver", "--port", port, "--websocket-port", free_port()], options


def webkit(port, _):
    options = webdriver.WebKitGTKOptions()
    driver = program("WebKitWebDriver")
    options.binary_location = str(next(Path("/usr/lib").glob("*/webkit2gtk-4*/MiniBrowser")))
    options.add_argument("--automation")
    return ["xvfb-run", "--auto-servernum", driver, f"--port={port}"], options


@contextmanager
def running(engine, folder):
    port = free_port()
    command, options = engine(port, f"127.0.0.1:{free_port()}")
    environment = {"HOME": str(folder), "TMPDIR": str(folder), "LANG": os.environ.get("LANG", "C")}
    with ExitStack() as stack:
        stack.enter_context(Service(command, folder / "driver.log", port, environment))
        connection = RemoteConnection(client_config=ClientConfig(f"http://127.0.0.1:{port}"))
        yield stack.enter_context(webdriver.Remote(connection, options=options))


class Person:
    def __init__(self, window):
        self.window = window
        self.wait = WebDriverWait(window, 30, 0.05, [StaleElementReferenceException]).until

    def find(self, selector, text=""):
        def shown(window):
            found = window.find_elements("css selector", selector)
            return next((each for each in found if each.is_displayed() and text in each.text), None)

        return self.wait(shown, f"no {selector} with {text!r}")

    def press(self, name):
        self.find("#view:not([inert]) button, dialog button", name).click()

    def rate(self, rating):
        self.find(READY)
        slider = self.find(".track")
        from_middle = round((slider.rect["width"] - 28) * (rating - 50) / 100)
        pointer = ActionChains(self.window, duration=0)
        pointer.move_to_element_with_offset(slider, from_middle, 0).click().perform()
        self.find("[data-slider=touched]")
        self.press("Next")


@pytest.fixture
def slow_style(monkeypatch):
    """WebKit runs the scripts without waiting for it."""
    serve = StaticFilesHandler.serve

    def delayed(handler, request):
        time.sleep(0.5 if request.path.endswith(".css") else 0)
        return serve(handler, request)

    monkeypatch.setattr(StaticFilesHandler, "serve", delayed)


@pytest.mark.usefixtures("slow_style")
@pytest.mark.parametrize("engine", [firefox, webkit])
def test_a_whole_visit(engine, live_server, tmp_path):
    study = make_study(images=3, practice=1, completion_code="C0FFEE")
    with running(engine, tmp_path) as window:
        person = Person(window)
        window.get(live_server.url + study.participant_path)
        code = person.find("main code").text
        window.refresh()
        person.press("I agree")
        assert "18 or over" in person.find("[name=adult]").get_property("validationMessage")
        person.find("[name=adult]").click()
        person.find("[value=shared]").click()
        person.press("I agree")

        person.find(".plate img")
        for number, plate in enumerate(plates_of(Visit.objects.get()), 1):
            if number == 3:
                person.find(".count", "3 / 6")
                window.refresh()
            person.find(".count", f"{number} / 6")
            person.find("[name=number]:enabled").send_keys(plate.answer, Keys.ENTER)
        for strip in ("dark", "light"):
            Select(person.find(f"[name={strip}_bands]")).select_by_visible_text("8")
        person.press("Continue")
        person.press("Start")
        person.rate(50)
        person.press("Start")
        person.rate(10)
        person.find("#count", "Image 2 / 3")
        window.refresh()
        person.rate(90)
        person.find("#count", "Image 3 / 3")
        person.find(READY)
        ActionChains(window).send_keys(Keys.RIGHT, Keys.RIGHT, Keys.ENTER).perform()
        person.find("textarea").send_keys("The detail")
        window.refresh()
        person.press("Finish")
        person.find("main code", "C0FFEE")
        assert code not in window.page_source

        visit = Visit.objects.usable().get()
        trials = visit.trials.order_by("position")
        assert [each.rating for each in trials] == pytest.approx([50, 10, 90, 52], abs=0.5)
        assert {(each.shown_width, each.shown_height) for each in trials} == {(96, 64)}
        assert visit.answers.get().text == "The detail"
        assert (visit.dark_bands, visit.light_bands) == (8, 8)

        person.find("#have-code").click()
        person.find("dialog input").send_keys(code)
        person.press("Withdraw")
        person.press("Erase my answers")
        person.find("h1", "You have withdrawn")
        assert not visit.trials.exists()
