import pytest
from playwright.sync_api import expect

from intricacy_web.results.worker import do_all_work
from tests.factories import make_visit
from tests.web.results.studies import rated_study, ratings_by

pytestmark = pytest.mark.browser


def test_the_dashboard_follows_the_data_and_a_point_leads_to_its_image(
    page, visit_page, researcher
):
    study = rated_study(researcher, people=1)
    do_all_work()
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    visit_page("results:dashboard", study.pk)
    expect(page.get_by_text("A fit needs 1 more participant")).to_be_visible()

    make_visit(study, ratings_by(1))
    do_all_work()
    expect(page.get_by_text("Models side by side")).to_be_visible(timeout=30_000)

    # The highest dot is found in the figure's own SVG, not in the list that the page goes by.
    figure = page.locator(".scatter .figure")
    x, y = figure.evaluate("""async (image) => {
        const text = await (await fetch(image.src)).text();
        const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
        const dots = [...svg.querySelectorAll("g[clip-path] use")];
        const [top] = dots.sort((a, b) => a.getAttribute("y") - b.getAttribute("y"));
        const scale = image.width / svg.viewBox.baseVal.width;
        return [top.getAttribute("x") * scale, top.getAttribute("y") * scale];
    }""")
    highest = study.scores.get(rank=1).stimulus
    figure.hover(position={"x": x, "y": y})
    expect(page.locator(".preview")).to_contain_text(highest.name)
    expect(page.locator(".preview img")).to_have_js_property("naturalWidth", highest.width)
    figure.click(position={"x": x, "y": y})
    expect(page.get_by_role("heading", name=highest.name)).to_be_visible()

    page.go_back()
    page.context.clear_cookies()
    expect(page.get_by_text("This page has stopped updating")).to_be_visible(timeout=30_000)
    assert not errors
