import pytest
from django.core.files.base import ContentFile
from playwright.sync_api import expect

from intricacy_web.participation.models import Exclusion
from intricacy_web.results.worker import do_all_work
from tests.factories import make_study, make_visit
from tests.web.results.importing import import_file

pytestmark = pytest.mark.browser


def test_enter_decides_nothing_and_no_reason_is_lost(page, visit_page, researcher):
    study = make_study(researcher, images=3)
    visit = make_visit(study, [1, 2, 3], label="P1")
    reason, tick = page.get_by_label("Reason"), page.get_by_label("Choose P1")

    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    def type_and_enter(text):
        page.evaluate("addEventListener('submit', () => { window.wasSent = true; }, true)")
        reason.fill(text)
        reason.press("Enter")
        assert not page.evaluate("window.wasSent")

    visit_page("results:participant", study.pk, visit.pk)
    type_and_enter("Too fast")
    visit_page("results:participants", study.pk)
    type_and_enter('A "pilot"')
    press("Exclude")
    expect(page.get_by_text("Tick some participants first")).to_be_visible()
    expect(reason).to_have_value('A "pilot"')
    tick.check()
    press("Restore")
    expect(page.get_by_text("Nothing was changed")).to_be_visible()
    expect(tick).to_be_checked()
    press("Exclude")
    expect(page.get_by_text("Excluded 1 participant.")).to_be_visible()

    page.get_by_role("link", name="Excluded").click()
    expect(page.get_by_role("button", name="Exclude", exact=True)).to_have_count(0)
    tick.check()
    type_and_enter("No pilot after all")
    press("Restore")
    expect(page.get_by_text("Restored 1 participant.")).to_be_visible()
    log = Exclusion.objects.order_by("pk").values_list("excluded", "reason")
    assert list(log) == [(True, 'A "pilot"'), (False, "No pilot after all")]


@pytest.mark.parametrize("stated", [(1, 7), None])
def test_a_scale_of_seven_points_has_seven_bars(page, visit_page, researcher, stated):
    study = make_study(researcher, images=3, state="draft")
    table = b"participant,000,001,002\na,1,3,7\nb,2,3,6\nc,1,5,7\n"
    import_file(study, ContentFile(table, "likert.csv"), researcher, scale=stated)
    do_all_work()
    visit_page("results:image", study.pk, study.stimuli.get(name="001.png").pk)
    bars, points = page.locator(".histogram > span"), page.locator(".points > span")
    expect(bars).to_have_text(["", "", "2", "", "1", "", ""])
    expect(points).to_have_text(list("1234567"))
    assert bars.nth(2).bounding_box()["x"] == pytest.approx(
        points.nth(2).bounding_box()["x"], abs=1
    )
