"""A researcher's way from a folder of images to a link, in a browser."""

import re

import pytest
from django.contrib.auth.models import User
from django.urls import reverse
from playwright.sync_api import expect

from intricacy_web.results.worker import do_all_work
from intricacy_web.studies.models import Study
from intricacy_web.studies.views.frame import TABS
from tests.pictures import picture
from tests.web.results.studies import rated_study
from tests.web.studies.support import draft, names, page_of, zip_bytes

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

MARKUP = "<img src=x onerror=alert(1)>.png"


@pytest.fixture
def researcher(browser, live_server, page):
    """Signed in. Any script error, dialog or request to another host fails the test."""
    user = User.objects.create_user("ada", password="a long way round", is_staff=True)
    surprises = []
    page.on("pageerror", surprises.append)
    page.on(
        "request", lambda sent: sent.url.startswith(live_server.url) or surprises.append(sent.url)
    )
    page.goto(live_server.url)
    page.get_by_label("User name").fill("ada")
    page.get_by_label("Password").first.fill("a long way round")
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Studies")).to_be_visible()
    yield user
    assert not surprises


def drop(page, selector, paths):
    """A real drag from outside the browser, which alone can carry a folder."""
    box = page.locator(selector).bounding_box()
    data = {"items": [], "files": [str(path) for path in paths], "dragOperationsMask": 1}
    session = page.context.new_cdp_session(page)
    for kind in ["dragEnter", "dragOver", "drop"]:
        event = {"type": kind, "x": box["x"] + 10, "y": box["y"] + 10, "data": data}
        session.send("Input.dispatchDragEvent", event)


@pytest.mark.usefixtures("researcher")
def test_from_a_folder_to_a_link(page, tmp_path):
    folder = tmp_path / "My study" / "images"
    folder.mkdir(parents=True)
    for number in range(105):  # more than a browser lists at once
        (folder / f"{number}.png").write_bytes(picture(number))
    (folder / "twin.png").write_bytes(picture(0))
    (folder / ".DS_Store").write_bytes(b"x")
    (folder.parent / "notes.txt").write_text("Not an image.")

    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name").fill("Street scenes")
    page.get_by_role("button", name="Create study").click()
    expect(page.get_by_role("button", name="Open the study")).to_be_disabled()
    page.wait_for_load_state()
    drop(page, "#images .dropzone", [folder.parent])
    expect(page.locator("#images [role=status]")).to_have_text(
        "105 images added. 2 files not added:"
    )
    expect(page.locator("#images .refusals")).to_contain_text("twin.png: a duplicate of 0.png")
    expect(page.locator("#images .step img").first).to_have_js_property("naturalWidth", 96)

    page.get_by_role("button", name="Set some of my images aside").click()
    consent = page.get_by_label("Consent text")
    consent.fill(re.sub(r"\[.*\]", "The Vision Lab runs this study.", consent.input_value()))
    page.get_by_role("button", name="Save consent text").click()
    page.get_by_role("button", name="Open the study").click()
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_role("button", name="Copy link").click()
    expect(page.get_by_role("button", name="Copied")).to_be_visible()
    page.goto(page.evaluate("navigator.clipboard.readText()"))
    expect(page.get_by_text("The Vision Lab runs this study.")).to_be_visible()
    study = Study.objects.get()
    assert set(names(study)) == {f"{number}.png" for number in range(105)}
    assert len(names(study, is_practice=True)) == 7


def test_a_zip_that_was_cut_off_can_be_added_again(researcher, live_server, page):
    study = draft(researcher)
    content = zip_bytes({"a.png": picture(1), MARKUP: b"not an image"})
    archive = {"name": "all.zip", "mimeType": "application/zip", "buffer": content}
    page.goto(live_server.url + page_of(study, "images"))
    page.route("**/upload/", lambda route: route.abort(), times=1)
    page.get_by_label("Choose files").set_input_files(archive)
    expect(page.get_by_role("status")).to_have_text("0 images added. 1 file not added:")
    expect(page.locator(".refusals")).to_contain_text("all.zip: the upload was cut off")
    page.get_by_label("Choose files").set_input_files(archive)
    expect(page.locator(".refusals")).to_contain_text(f"{MARKUP}: not a readable")

    page.get_by_role("checkbox", name="a.png").check()
    page.once("dialog", lambda dialog: dialog.dismiss())
    page.get_by_role("button", name="Remove the selected").click()
    assert names(study) == ["a.png"]
    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Remove the selected").click()
    expect(page.get_by_text("No images yet")).to_be_visible()


def test_the_settings_form_saves_what_was_changed_and_nothing_else(researcher, live_server, page):
    study = draft(researcher, images=3, instructions="Two\nlines.")
    before = Study.objects.values().get()
    page.goto(live_server.url + page_of(study, "settings"))
    page.get_by_label("Participants come from").select_option("Prolific")
    page.get_by_role("textbox", name="Completion code").fill("C1DONE")
    page.get_by_label("Ask questions after").uncheck()
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Team").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_label("Copy link")).to_have_value(re.compile("PROLIFIC_PID="))
    changed = {
        name for name, value in Study.objects.values().get().items() if value != before[name]
    }
    assert changed == {
        "recruiter",
        "id_parameter",
        "completion_code",
        "exit_completed",
        "ask_closing_questions",
    }


def test_dropped_images_are_predicted_without_a_reload(researcher, live_server, page):
    study = rated_study(researcher, model_kind="ridge")
    do_all_work()
    page.goto(live_server.url + reverse("reports:model", args=[study.pk]))
    image = {"name": "new.png", "mimeType": "image/png", "buffer": picture(100)}
    page.get_by_label("Choose files").set_input_files(image)
    expect(page.locator(".dropzone [role=status]")).to_have_text("1 image added.")
    do_all_work()
    expect(page.locator("#new figcaption")).to_contain_text(re.compile(r"\d to .*new.png", re.S))


def test_pages_fit_a_phone(researcher, live_server, page):
    study = draft(researcher, images=3, name="Long" * 50, state="open")
    page.set_viewport_size({"width": 375, "height": 800})
    own = [reverse(name, args=[study.pk]) for name in [*TABS, "studies:plates"]]
    for path in ["/admin/", "/admin/account/", *own]:
        page.goto(live_server.url + path)
        expect(page.get_by_role("heading").first).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") == 375, path


@pytest.mark.usefixtures("researcher")
def test_the_apis_docs_work_without_the_internet(page):
    page.get_by_role("link", name="API").click()
    expect(page.get_by_text("/api/studies/{study_id}/checklist/")).to_be_visible()
