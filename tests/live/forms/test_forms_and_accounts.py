"""Forms and accounts off the happy path, in a browser."""

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from playwright.sync_api import expect
from rest_framework.authtoken.models import Token

from intricacy_web.studies.models import Study
from tests.web.studies.support import draft, page_of

pytestmark = pytest.mark.browser
expect.set_options(timeout=30_000)

PASSWORD = "a long way round"


def sign_in(page, name="ada"):
    page.get_by_label("User name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    expect(page.get_by_role("heading", name="Studies")).to_be_visible()


@pytest.fixture
def ada(browser, live_server, page):
    user = User.objects.create_superuser("ada", password=PASSWORD)
    errors = []
    page.on("pageerror", errors.append)
    page.goto(live_server.url)
    sign_in(page)
    yield user
    assert not errors


def test_typing_outlasts_a_lost_server_and_the_end_of_the_sign_in(ada, live_server, page):
    study = draft(ada)
    page.goto(live_server.url + page_of(study, "settings"))
    page.get_by_label("Instructions").fill("An hour's work.")
    save, dialog = page.get_by_role("button", name="Save settings"), page.get_by_role("dialog")

    page.route("**/signed-in/", lambda route: route.abort(), times=1)
    save.click()
    expect(dialog.get_by_text("does not answer")).to_be_visible()
    page.keyboard.press("Escape")

    Session.objects.all().delete()
    save.click()
    with page.context.expect_page() as opened:
        dialog.get_by_role("link", name="Sign in again").click()
    sign_in(opened.value)
    dialog.get_by_role("button", name="Close").click()
    save.click()
    expect(page.get_by_text("The settings are saved.")).to_be_visible()
    assert Study.objects.get().instructions == "An hour's work."


@pytest.mark.usefixtures("ada")
def test_a_double_click_makes_one_study(page):
    page.get_by_role("link", name="New study").click()
    page.get_by_label("Name").fill("Scenes")
    page.get_by_role("button", name="Create study").dblclick(delay=30)
    page.get_by_role("button", name="Duplicate", exact=True).dblclick(delay=30)
    expect(page.get_by_text("This is the copy")).to_be_visible()
    assert sorted(Study.objects.values_list("name", flat=True)) == ["Scenes", "Scenes (copy)"]


def test_a_refused_form_shows_its_error_and_asks_before_it_is_left(ada, live_server, page):
    other = User.objects.create_user("bo")
    page.set_viewport_size({"width": 375, "height": 300})
    page.goto(f"{live_server.url}/admin/researchers/{other.pk}/")
    page.get_by_label("User name").fill("Ada")
    page.get_by_role("button", name="Save account").click()
    expect(page.get_by_text("called “ada” already")).to_be_in_viewport()
    with page.expect_event("dialog") as asked:
        page.once("dialog", lambda dialog: dialog.dismiss())
        page.get_by_role("link", name="Intricacy").click(no_wait_after=True)
    assert asked.value.type == "beforeunload"


@pytest.mark.usefixtures("ada")
def test_reloading_the_page_of_a_new_token_keeps_the_token(page):
    page.get_by_role("link", name="Account").click()
    page.get_by_role("button", name="Make a token").click()
    expect(page.get_by_text("Copy it now")).to_be_visible()
    made = Token.objects.get().key
    page.reload()
    expect(page.get_by_text("Your token is unchanged")).to_be_visible()
    assert Token.objects.get().key == made


@pytest.mark.usefixtures("ada")
def test_an_invited_colleague_chooses_a_password_once(page):
    page.get_by_role("link", name="Researchers").click()
    page.get_by_label("User name").fill("bo")
    page.get_by_role("button", name="Make an invitation").click()
    link = page.get_by_label("Copy link").input_value()
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You have signed out.")).to_be_visible()

    page.goto(link)
    page.reload()  # as when a mail program has opened it first
    for field in page.get_by_label("New password").all():
        field.fill(PASSWORD)
    page.get_by_role("button", name="Save and sign in").click()
    expect(page.get_by_text("Your user name is bo")).to_be_visible()
    expect(page.get_by_role("link", name="Researchers")).to_have_count(0)

    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_text("You have signed out.")).to_be_visible()
    page.goto(link)
    expect(page.get_by_text("That link has been used")).to_be_visible()
    sign_in(page, "bo")
