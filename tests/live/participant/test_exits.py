"""Everyone who comes from a recruiting service leaves with an exit, a code or advice."""

from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from intricacy_web.participation.models import Visit
from tests.factories import make_researcher, make_stimulus, make_study
from tests.live.participant.driver import PHONE

pytestmark = pytest.mark.browser
SUBMISSION = "https://app.prolific.com/submissions/complete?cc="
PROLIFIC = {
    "recruiter": "prolific",
    "id_parameter": "id",
    "completion_code": "DONE",
    "exit_completed": SUBMISSION + "DONE",
    "exit_screened_out": SUBMISSION + "SCREENED",
    "exit_failed_attention": SUBMISSION + "MISSED",
    "ask_closing_questions": False,
}
CREDIT = (
    "https://school.sona-systems.example/webstudy_credit.aspx"
    "?experiment_id=1&credit_token=T&survey_code="
)
SONA = {"recruiter": "sona", "id_parameter": "id", "exit_completed": CREDIT + "{id}"}


def leaves_with(person, code):
    person.sees("To be paid, complete your submission on Prolific")
    expect(person.page.locator("#view .completion code")).to_have_text(code)
    expect(person.page.locator("#view .exit")).to_have_attribute("href", SUBMISSION + code)


@pytest.fixture
def credited(departures):
    """Stands in for SONA in someone's browser, and lists the credits that it is asked for."""

    def credited(person, outside_id):
        asked = []
        departures.add(CREDIT + outside_id)

        def grant(route):
            asked.append(route.request.url)
            route.fulfill(body="Credit granted", content_type="text/html")

        person.page.context.route(lambda url: url.startswith(CREDIT), grant)
        person.page.clock.install()
        return asked

    return credited


def test_each_outcome_on_prolific_has_its_code_or_advice(sit_down):
    person = sit_down(images=1, screening="generated", attention_checks=2, **PROLIFIC)
    person.open("?id=1").consent().read_plates(wrong=6)
    leaves_with(person, "SCREENED")
    person.check_page()

    person.study.screening = "off"
    person.study.save()
    person.reach_trials("?id=2").rate(50, 50, 50)
    leaves_with(person, "MISSED")

    person.reach_trials("?id=3")
    expected = person.visit.trials.order_by("position").values_list("expected", flat=True)
    person.rate(*[50 if end is None else end for end in expected])
    leaves_with(person, "DONE")
    assert "You have finished" not in person.page.inner_text("main")

    person.open("?id=4").press("I do not agree")
    person.sees("please return it")
    person.open("?id=5").consent()
    Visit.objects.update(last_seen_at=timezone.now() - timedelta(hours=25))
    person.page.reload()
    person.sees("has run out")
    person.sees("please return it")
    expect(person.page.locator("#view .completion")).to_be_hidden()
    expect(person.page.locator("#view .exit")).to_have_count(0)


def test_a_study_that_lacks_an_exit_still_says_what_to_do(sit_down):
    person = sit_down(screening="generated", **PROLIFIC | {"exit_screened_out": ""})
    person.open("?id=1").consent().read_plates(wrong=6)
    person.sees("message the researcher")
    person.sees("Do not return your submission")


def test_sona_is_loaded_once_and_only_when_everything_is_saved(sit_down, credited):
    person = sit_down(images=1, ask_closing_questions=False, **SONA)
    asked, page = credited(person, "4711"), person.page
    page.route("**/rating", lambda route: route.abort())
    person.reach_trials("?id=4711").rate(10)
    person.sees("Saving your answers")
    page.clock.fast_forward(10_000)
    assert not asked

    page.unroute("**/rating")
    person.sees("SONA grants your credit only when its page opens")
    person.sees("we take you there")
    assert "You have finished" not in page.inner_text("main")
    page.clock.fast_forward(5000)
    person.sees("Credit granted")
    assert Visit.objects.usable().count() == 1

    page.go_back()
    person.sees("Go to SONA")
    page.clock.fast_forward(10_000)
    person.check_page()
    assert "One step is left" not in page.inner_text("main")
    assert asked == [CREDIT + "4711"]


def test_refusals_say_what_to_do(sit_down):
    person = sit_down(participant_quota=1, **SONA)
    late = sit_down(person.study).open("?id=43")
    person.open("?id=41").consent()

    late.fill_in_consent()
    late.proceed()
    for refused in (late, person.open("?id=42")):
        refused.sees("All places are taken")
        refused.sees("cancel it there")
    person.check_page()

    person = sit_down(state="closed", exit_no_place=SUBMISSION + "LATE", **PROLIFIC).open("?id=1")
    person.sees("not taking new participants")
    person.sees("please return it")
    expect(person.page.locator("#view .exit")).to_have_attribute("href", SUBMISSION + "LATE")

    sit_down(**PROLIFIC).open("?id=PARTICIPANT_ID").sees("This link lacks your participant ID")


@pytest.mark.parametrize(
    ("device", "screen"),
    [(PHONE, "#view"), ({"viewport": {"width": 800, "height": 400}}, "#cramped")],
    ids=["a phone", "a small window"],
)
def test_a_device_that_does_not_suit_has_an_exit(sit_down, device, screen):
    study = make_study(exit_unsuitable_device=SUBMISSION + "DEVICE", **PROLIFIC)
    make_stimulus(study, "large.png", 1, 800, 800)
    person = sit_down(study, device=device).open("?id=1")

    person.sees("Without one, you cannot take part")

    person.sees("please return it")
    expect(person.page.locator(f"{screen} .exit")).to_have_attribute("href", SUBMISSION + "DEVICE")
    person.check_page()


def test_a_services_test_run_goes_all_the_way_and_counts_for_nothing(sit_down, client, credited):
    researcher = make_researcher()
    study = make_study(researcher, images=1, screening="off", state="draft", **SONA)
    person = sit_down(study).sign_in(client, researcher)
    asked = credited(person, "99")
    person.open("?id=99").sees("This is a test run")
    person.go_on_to_trials().sees("Test run: not counted")
    person.rate(10)
    person.finish()
    person.sees("we take you there")
    person.page.clock.fast_forward(5000)
    person.sees("Credit granted")
    assert asked == [CREDIT + "99"]

    study.state = "open"
    study.save()
    for run, counted in [("test", 0), ("real", 1)]:
        person.open("?id=99")
        if run == "real":
            person.press("Start as a new participant")
        person.page.check(f"[value={run}]")
        person.check_page()
        person.consent()
        expect(person.page.locator("#skip")).to_be_visible(visible=run == "test")
        assert Visit.objects.counted().count() == counted
