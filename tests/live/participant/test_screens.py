"""Which devices and windows may take part, and how the page looks on a phone."""

import pytest
from playwright.sync_api import expect

from intricacy_web.studies.screens import Screens
from tests.factories import make_researcher, make_stimulus, make_study
from tests.live.participant.driver import PHONE, TABLET

pytestmark = pytest.mark.browser
LAPTOP = {"viewport": {"width": 1280, "height": 585}}
SMALL_PHONE = PHONE | {"viewport": {"width": 320, "height": 480}}
LONG_QUESTION = "Taking everything in it into account, how hard would this image be to describe?"


def study_of_photographs(**settings):
    study = make_study(screening="off", **settings)
    make_stimulus(study, "landscape.png", 1, 1024, 683)
    make_stimulus(study, "portrait.png", 2, 683, 1024)
    return study


@pytest.mark.parametrize(
    ("choice", "admitted"),
    [({"devices": "computers"}, 1), ({}, 2), ({"devices": "phones", "question": LONG_QUESTION}, 3)],
    ids=["computers", "default", "phones"],
)
def test_the_devices_that_were_chosen_can_take_part_and_no_others(sit_down, choice, admitted):
    study = study_of_photographs(**choice)
    devices = [LAPTOP, TABLET, PHONE]
    for device in devices[:admitted]:
        person = sit_down(study, device=device).reach_trials()
        expect(person.page.locator(".stage img")).to_be_in_viewport(ratio=1)
    for device in devices[admitted:]:
        refused = sit_down(study, device=device).open()
        refused.sees("Please open the same link on a")
        refused.enter_code(person.code, "Continue")
        refused.page.wait_for_selector("#withdraw")
        refused.sees("Please open the same link on a")


def test_the_windows_that_setup_calls_enough_are_enough(sit_down):
    study = study_of_photographs(question=LONG_QUESTION, language="it", min_scale=0.6)
    for window in Screens.of(study).smallest_windows:
        person = sit_down(study, device={"viewport": window._asdict()}).reach_trials()
        assert person.visit.display_scale >= 0.6


@pytest.mark.parametrize("language", ["en", "it"])
def test_on_a_phone_nothing_covers_or_overruns_anything(sit_down, client, language):
    researcher = make_researcher()
    settings = {"screening": "off", "devices": "phones", "question": LONG_QUESTION}
    study = make_study(researcher, images=3, language=language, **settings)
    person = sit_down(study, device=SMALL_PHONE).sign_in(client, researcher)
    page = person.open("preview/").page
    person.check_page()
    person.go_on_to_trials()
    page.route("**/rating", lambda route: route.abort())
    stage = page.locator(".stage").bounding_box()
    person.rate(10)
    person.await_trial()
    page.keyboard.press("Enter")

    person.check_page("#lagging")

    for button in ("#skip", "#withdraw"):
        expect(page.locator(button)).to_be_in_viewport(ratio=1)
        page.tap(button, trial=True, timeout=2000)  # fails if something else would get the tap
    spills = """(parts) => parts.filter((part) => {
        const words = new Range();
        words.selectNodeContents(part);
        const inner = words.getBoundingClientRect(), outer = part.getBoundingClientRect();
        return inner.top < outer.top - 2 || inner.bottom > outer.bottom + 2
            || inner.right > outer.right + 1;
    }).map((part) => part.outerHTML)"""
    assert not page.locator("#lagging, header button, .hint").evaluate_all(spills)
    assert page.locator(".hint").bounding_box() == page.locator("#asked").bounding_box()
    assert page.locator(".stage").bounding_box() == stage
    expect(page.locator(".scale button")).to_have_css(
        "-webkit-tap-highlight-color", "rgba(0, 0, 0, 0)"
    )


def test_forms_prompt_in_the_studys_language(sit_down):
    person = sit_down(device={"locale": "en-US"}, language="it", screening="generated").open()
    page = person.page

    def prompts(submit=person.proceed):
        submit()
        said = "(fields) => fields.map((field) => field.validationMessage)"
        return set(page.locator("input:invalid, select:invalid").evaluate_all(said))

    page.fill("[name=age]", "17")
    assert prompts() == {
        "Scrivi un numero intero da 18 a 120, oppure lascia vuoto il campo.",
        "Per partecipare devi avere almeno 18 anni. Se li hai, seleziona questa casella.",
        "Scegli una di queste opzioni.",
    }
    page.fill("[name=age]", "")
    person.shares_the_device = True
    person.consent()
    page.fill("[name=number]", "sette")
    assert prompts() == {"Scrivi il numero in cifre."}
    person.read_plates()
    page.wait_for_selector(".chart")
    assert prompts() == {"Scegli un numero."}
    person.calibrate()
    person.open().page.click("#have-code")
    assert prompts(lambda: page.keyboard.press("Enter")) == {"Scrivi il tuo codice personale."}
