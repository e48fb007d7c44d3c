from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest

from intricacy.report import figures

SVG = "{http://www.w3.org/2000/svg}"
AWKWARD = r"$\frac$ <b> & 50%"


def draw_each(name):
    panel = figures.Panel([1, 2, 4], name, np.tanh, name)
    return [
        figures.scatter(panel, [0, 1, 3]),
        figures.scatter_grid([panel, panel], [0, 1, 3]),
        figures.weights([name], [0.5], [[0.1, 0.7]], [0.05]),
        figures.model_comparison([name], [0.6], [[0.4, 0.7]], [0.8], 0.95),
        figures.weight_history([3, 4], [name], [[0.1], [0.2]]),
    ]


def texts(figure):
    return [text.text for text in ElementTree.fromstring(figures.to_svg(figure)).iter(f"{SVG}text")]


def test_names_stay_text():
    for figure in draw_each(AWKWARD):
        assert AWKWARD in texts(figure)


def test_the_same_bytes_come_from_any_thread_and_any_user_settings():
    def draw(_):
        figure = figures.scatter(figures.Panel([1, 2, 4], "x", np.tanh), [0, 1, 3])
        return figures.to_svg(figure), figures.to_pdf(figure)

    alone = draw(0)
    with matplotlib.rc_context({"lines.linestyle": ":"}), ThreadPoolExecutor(3) as pool:
        assert set(pool.map(draw, range(3))) == {alone}
        assert matplotlib.rcParams["lines.linestyle"] == ":"


def test_pdf_embeds_truetype_fonts():
    pdf = figures.to_pdf(figures.fit_history([3, 4], [0.8, 0.8], [0.5, 0.6]))
    assert b"/FontFile2" in pdf
    assert b"/Type3" not in pdf


def test_point_positions_are_where_the_svg_has_its_markers():
    figure = figures.scatter(figures.Panel([1, 2, 40], "x"), [5, -1, 3])
    svg = ElementTree.fromstring(figures.to_svg(figure))
    _, _, width, height = map(float, svg.get("viewBox").split())
    markers = [use for use in svg.iter(f"{SVG}use") if "fill-opacity" in use.get("style")]
    drawn = [[float(use.get("x")) / width, float(use.get("y")) / height] for use in markers]
    assert figures.point_positions(figure) == pytest.approx(np.array(drawn), abs=1e-5)


def test_ten_thousand_points_stay_light():
    x, y = np.random.default_rng(0).normal(size=(2, 10_000))
    assert len(figures.to_svg(figures.scatter(figures.Panel(x, "x"), y))) < 500_000


@pytest.mark.parametrize("counts", [[], [0, 0, 3, 3, 3], list(range(1000))])
def test_every_image_is_in_one_bar(counts):
    bars = figures.ratings_per_image(counts, target=20).axes[0].patches
    assert sum(bar.get_height() for bar in bars) == len(counts)
    assert len(bars) <= 40


def test_a_simulated_figure_says_so():
    assert "Simulated data" in texts(figures.mark_simulated(figures.ratings_per_image([2])))


def test_the_mark_covers_no_label():
    panels = [figures.Panel([1, 2, 4], "M9 Colourfulness, and more")] * 9
    figure = figures.mark_simulated(figures.scatter_grid(panels, [0, 1, 3], columns=4))
    figure.draw_without_rendering()
    mark = figure.texts[0].get_window_extent()
    assert not any(mark.overlaps(axes.get_tightbbox()) for axes in figure.axes)
