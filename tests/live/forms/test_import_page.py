"""Checking and correcting an import, in a browser."""

import pytest
from playwright.sync_api import expect

from intricacy_web.participation.models import Trial
from intricacy_web.results.models import Import
from tests.factories import make_researcher, make_study

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

COMPLEXITY = [[1, 3, 5, 7], [2, 3, 6, 7], [1, -99, 5, 6], [2, 4, 4, 7]]
TWO_QUESTIONS = "participant,image,question,rating\n" + "".join(
    f"p{person},00{image},complexity,{rating}\np{person},00{image},liking,{7 - image}\n"
    for person, ratings in enumerate(COMPLEXITY)
    for image, rating in enumerate(ratings)
)


@pytest.fixture
def importing(browser, live_server, page, client):
    owner = make_researcher()
    study = make_study(owner, images=4, state="draft")
    client.force_login(owner)
    session = {"name": "sessionid", "value": client.session.session_key, "url": live_server.url}
    page.context.add_cookies([session])
    errors = []
    page.on("pageerror", errors.append)
    page.goto(f"{live_server.url}/admin/study/{study.pk}/import/")
    yield page
    assert not errors


def choose(page, table):
    file = {"name": "study.csv", "mimeType": "text/csv", "buffer": table.encode()}
    page.get_by_label("One file or several").set_input_files(file)


def stored():
    return sorted(Trial.objects.values_list("rating", flat=True))


def test_what_the_file_leaves_open_is_settled_on_the_page(importing):
    page = importing
    choose(page, TWO_QUESTIONS)
    expect(page.get_by_role("region", name="The first rows")).to_contain_text("liking")
    for button in ["Codes for not rated: -99", "Rows to read: question=complexity"]:
        expect(page.get_by_role("alert")).to_contain_text(button.split(":")[0])
        expect(page.get_by_role("alert")).not_to_contain_text("--")
        page.get_by_role("button", name=button).click()
    expect(page.get_by_text("15 ratings by 4 participants, from 1 to 7")).to_be_visible()
    assert not Import.objects.exists()

    page.get_by_role("button", name="Import 15 ratings").dblclick()
    expect(page.get_by_text("Imported 15 ratings from study.csv.")).to_be_visible()
    assert stored() == sorted(rating for row in COMPLEXITY for rating in row if rating > 0)


def test_columns_are_chosen_from_the_files_own(importing):
    page = importing
    choose(page, "image,A,B,C\n000,1,2,1\n001,3,3,4\n002,5,6,5\n003,7,7,6\n")
    expect(page.get_by_role("button", name="Import 12 ratings")).to_be_enabled()
    page.get_by_role("group", name="Columns to leave out").get_by_label("C", exact=True).check()
    expect(page.get_by_role("button", name="Import 8 ratings")).to_be_enabled()

    # What is typed and not yet read must not go in unseen.
    page.get_by_label("Lowest possible rating").fill("1")
    expect(page.get_by_role("button", name="Import 8 ratings")).to_be_disabled()
    page.get_by_label("Highest possible rating").fill("7")
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Import 8 ratings")).to_be_enabled()
    assert not Import.objects.exists()
    page.get_by_role("button", name="Import 8 ratings").click()
    expect(page.get_by_text("on a scale from 1 to 7")).to_be_visible()
    assert stored() == [1, 2, 3, 3, 5, 6, 7, 7]


def test_a_folder_may_hold_more_files_than_a_request(importing, settings, tmp_path):
    settings.DATA_UPLOAD_MAX_NUMBER_FILES = 2
    for person in range(5):
        rows = "".join(f"00{image},{image + person}\n" for image in range(4))
        (tmp_path / f"p{person}.csv").write_text(f"image,rating\n{rows}")
        (tmp_path / f"p{person}.log").write_text("Not a table.")
    importing.get_by_label("Or a folder").set_input_files(tmp_path)
    importing.get_by_role("button", name="Import 20 ratings").click()
    expect(importing.get_by_text("Imported 20 ratings from 5 files.")).to_be_visible()
