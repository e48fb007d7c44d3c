"""Adding, naming and grouping images, in a browser."""

import numpy as np
import pytest
from django.urls import reverse
from playwright.sync_api import expect

from intricacy_web.studies.images.adding import add_images
from tests.factories import make_researcher, make_visit
from tests.image_files import GRAY, line_art, tiff, twelve_bits
from tests.pictures import picture
from tests.web.studies.support import draft, image_file, names, page_of, zip_bytes

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)


@pytest.fixture
def study(browser, live_server, page, client):
    """On its Images page, signed in. A script's error fails the test."""
    researcher, errors = make_researcher(), []
    client.force_login(researcher)
    session = {"name": "sessionid", "value": client.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    page.on("pageerror", errors.append)
    study = draft(researcher, practice_trials=7)
    page.goto(live_server.url + page_of(study, "images"))
    yield study
    assert not errors


def upload(page, files, outcome):
    chosen = [{"name": name, "mimeType": "", "buffer": data} for name, data in files.items()]
    page.get_by_label("Choose files").set_input_files(chosen)
    expect(page.locator(".dropzone [role=status]")).to_have_text(outcome)


def test_refusals_stay_listed_until_they_are_settled(study, page):
    first = {"camera.tif": twelve_bits(), "cut.png": picture(9)[:99], "shape.svg": b"<svg/>"}
    upload(page, first, "0 images added. 3 files not added:")
    pages = tiff(np.stack([~GRAY, GRAY]), photometric="minisblack")
    archive = zip_bytes({"lines.png": line_art(255), "a copy.png": picture(1), "a.png": picture(1)})
    second = {"all.zip": archive, "cut.png": picture(9), "pages.tif": pages}
    upload(page, second, "3 images added. 4 files not added (2 from earlier):")
    expect(page.locator(".notes")).to_have_text("pages.tif: frame 1 of 2 is used")
    expect(page.get_by_label("Value that is white")).to_have_value("4095")
    expect(page.get_by_label("Frame", exact=True)).to_be_hidden()

    page.get_by_label("Background").select_option("black")
    page.get_by_role("button", name="Add them with this choice").click()
    expect(page.get_by_text("2 images added. 2 files not added (2 from earlier):")).to_be_visible()
    expect(page.locator(".refusals li")).to_contain_text(
        ["(SVG)", "a copy.png: a duplicate of a.png"]
    )
    expect(page.get_by_text("need a choice")).to_be_hidden()
    assert names(study) == ["a.png", "camera.tif", "cut.png", "lines.png", "pages.tif"]
    assert study.stimuli.get(name="lines.png").reading["background"] == "black"


def test_images_are_named_renamed_and_found(study, page):
    windows = zip_bytes({"????????.jpg": picture(1), "0.jpg": picture(2)})
    windows = windows.replace(b"????????", "São João".encode("cp850"))
    upload(page, {"windows.zip": windows}, "2 images added.")
    page.get_by_role("link", name="Edit São João.jpg").click()
    page.get_by_label("Name").fill("0.jpg")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Another image is called 0.jpg.")).to_be_visible()
    page.get_by_label("Name").fill("Ångström.jpg")
    page.get_by_role("button", name="Save").click()
    for typed in ("ångström", "ANGSTROM"):
        page.get_by_role("searchbox").fill(typed)
        with page.expect_navigation():
            page.get_by_role("button", name="Find").click()
        expect(page.locator(".thumbs label")).to_have_text(["Ångström.jpg"])
    page.get_by_role("link", name="For practice").click()
    page.wait_for_url("**/?practice")
    upload(page, {"0.jpg": picture(3)}, "1 image added.")
    expect(page.locator(".thumbs label")).to_have_text(["practice/0.jpg"])


def test_a_locked_study_is_grouped_by_selection_and_from_a_table(study, page):
    add_images(study, [image_file(f"{n}.png", n) for n in range(4)])
    make_visit(study, [1, 2, 3, 4])
    page.reload()
    group = page.get_by_role("textbox", name="Group", exact=True)
    group.fill("Harbour")
    group.press("Enter")
    expect(page.get_by_text("Tick some images first.")).to_be_visible()
    for name in ("0.png", "1.png"):
        page.get_by_role("checkbox", name=name).check()
    group.press("Enter")
    expect(page.get_by_text("Group: Harbour")).to_have_count(2)
    page.get_by_role("link", name="Set groups from a table").click()
    page.get_by_label("Paste the two columns").fill("2.png\tHill\n3.png\tHill")
    page.get_by_role("button", name="Set the groups").click()
    expect(page.get_by_text("Group: Hill")).to_have_count(2)


def test_a_plate_is_not_added_twice(study, page, live_server):
    page.goto(live_server.url + reverse("studies:plates", args=[study.pk]))
    plate = {"name": "plate.png", "mimeType": "image/png", "buffer": picture(1)}
    for answer, outcome in [("12", "Remove"), ("8", "added already, as showing 12")]:
        page.locator("[type=file]").set_input_files(plate)
        page.get_by_label("Number that it shows").fill(answer)
        page.get_by_role("button", name="Add plate").click()
        expect(page.get_by_text(outcome)).to_be_visible()
    assert study.plates.count() == 1


def test_setting_aside_never_leaves_one_to_rate(study, page, live_server):
    add_images(study, [image_file(f"{n}.png", n) for n in range(10)])
    page.goto(live_server.url + page_of(study, "setup"))
    study.stimuli.filter(name__in=["0.png", "1.png"]).delete()  # in another tab
    page.get_by_role("button", name="Set some of my images aside").click()
    expect(page.get_by_text("would leave too few to rate")).to_be_visible()
    assert len(names(study, is_practice=False)) == 8
