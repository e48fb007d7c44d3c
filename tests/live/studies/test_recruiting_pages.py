"""A researcher sets up recruiting, wording and screens, in a browser."""

import re

import pytest
from playwright.sync_api import expect

from intricacy_web.studies.models import Study
from tests.factories import make_researcher, make_stimulus
from tests.live.participant.driver import Driver
from tests.web.participation.person import Person
from tests.web.participation.services import PROLIFIC, SONA, study_on
from tests.web.studies.support import draft, page_of

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)


@pytest.fixture
def researcher(browser, live_server, page, client):
    """Signed in, in a browser that can reach no other site."""
    user = make_researcher()
    Driver(page, live_server.url, Study(code="none")).sign_in(client, user)
    page.context.route(lambda url: not url.startswith(live_server.url), lambda route: route.abort())
    return user


@pytest.fixture
def visit(page, live_server):
    return lambda study, name: page.goto(live_server.url + page_of(study, name))


def field(page, label):
    return page.get_by_label(label).locator("visible=true")


def save(page):
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()


def test_from_sona_to_prolific_with_what_each_service_gives(researcher, visit, page):
    study = draft(researcher, images=3)
    visit(study, "settings")
    page.get_by_label("Participants come from").select_option("SONA")
    expect(field(page, "Completion code")).to_have_count(0)
    field(page, "Completion URL").fill(SONA + "XXXX")
    save(page)
    expect(page.get_by_role("button", name="Open the study")).to_be_enabled()

    visit(study, "settings")
    page.get_by_label("Participants come from").select_option("Prolific")
    field(page, "Completion code").fill("two words")
    page.get_by_role("button", name="Save settings").click()
    expect(field(page, "Completion code")).to_have_attribute("aria-invalid", "true")
    field(page, "Completion code").fill(PROLIFIC + "C1-OLD")
    save(page)
    expect(page.locator("#recruiting")).to_contain_text("custom screening")
    expect(page.get_by_role("button", name="Open the study")).to_be_disabled()

    visit(study, "settings")
    expect(field(page, "Completion code")).to_have_value("C1-OLD")
    field(page, "Completion code").fill("C1-NEW")
    field(page, "Code for being screened out").fill("C2")
    save(page)
    page.get_by_role("button", name="Open the study").click()
    expect(page.get_by_label("Copy link")).to_have_count(1)
    study.refresh_from_db()
    assert (study.exit_completed, study.exit_screened_out) == (PROLIFIC + "C1-NEW", PROLIFIC + "C2")
    assert "sona" not in str(Study.objects.values().get())


def test_the_wording_follows_settings_that_change_after_it_is_saved(researcher, visit, page):
    study = draft(researcher, images=3, consent_text="")
    visit(study, "setup")
    text = page.get_by_label("Consent text")
    text.fill(re.sub(r"\[.*\]", "Il Laboratorio.", text.input_value()))
    page.get_by_role("button", name="Save consent text").click()
    page.get_by_role("link", name="Wording").click()
    page.get_by_label("Language").select_option("it")
    page.get_by_label("Question", exact=True).fill("Quanto è bella?")
    page.get_by_label("Colour-vision screening").select_option("off")
    page.get_by_label("Name of the ID").fill("id")
    page.get_by_label("Attention checks", exact=True).fill("1")
    page.get_by_label("Failed checks allowed").fill("1")
    page.get_by_role("button", name="Save settings").click()
    expect(page.locator(".field-error")).to_contain_text("Nobody could fail")
    page.get_by_label("Failed checks allowed").fill("")
    save(page)

    with page.context.expect_page() as opened:
        page.get_by_role("link", name="Preview").click()
    consent = opened.value.locator("#view")
    expect(consent).to_contain_text(re.compile("Il Laboratorio.*Questo studio.*pseudonim", re.S))
    expect(consent).not_to_contain_text(re.compile("motivi colorati|anonime|This study"))
    assert "«Quanto è bella?»" in opened.value.content()


@pytest.mark.parametrize(
    "given", [{}, {"devices": "phones", "question": "How very long is this question? " * 9}]
)
def test_the_windows_that_setup_names_are_large_enough(researcher, visit, page, live_server, given):
    study = draft(researcher, images=1, state="open", **given)
    make_stimulus(study, "portrait.png", 8, 768, 1024)
    make_stimulus(study, "landscape.png", 9, 1024, 768)
    visit(study, "setup")
    named = re.findall(r"(\d+) \u00d7 (\d+)", page.locator("#screens").inner_text())
    assert len(named) == 2

    page.goto(live_server.url + study.participant_path)
    for width, height in [*named, (1280, 585)]:
        page.set_viewport_size({"width": 300, "height": 300})
        page.reload()
        expect(page.locator("#cramped")).to_be_visible()
        page.set_viewport_size({"width": int(width), "height": int(height)})
        expect(page.locator("#cramped")).to_be_hidden()


def test_a_closed_study_says_why_and_lists_whom_to_approve(researcher, visit, page):
    study = study_on("prolific", researcher, screening="off", target_ratings=2)
    for who in ["first", "second"]:
        Person(study).reach_trials(outside_id=who).finish()
    visit(study, "setup")
    expect(page.locator("aside")).to_contain_text("raise or empty “ratings wanted per image” (2)")

    page.get_by_role("link", name="Approve and check submissions").click()
    expect(page.get_by_label("Copy the IDs")).to_have_value("first\nsecond")
    page.get_by_label("Submissions").fill("FIRST, second\nstranger")
    page.get_by_role("button", name="Check").click()
    expect(page.get_by_role("heading", name="Not in the data: 1")).to_be_visible()
    expect(page.get_by_label("Copy the IDs").first).to_have_value("FIRST\nsecond")


def test_a_removed_members_open_preview_ends(researcher, page, live_server):
    study = draft(researcher, images=12, screening="off")
    previewer = Driver(page, live_server.url, study).reach_trials("preview/")
    previewer.await_images(5)  # this one and those ahead, so that none is refused before the rating
    study.memberships.all().delete()
    previewer.rate(50)
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
