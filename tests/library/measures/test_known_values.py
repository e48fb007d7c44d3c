"""Values from outside this code.

FC and SE are from the authors' MATLAB release run in GNU Octave, and `regions` from EDISON through
pymeanshift 0.2.2 with no speed-up. The rest are from an independent float64 implementation.
"""

from functools import cache

import numpy as np
import pytest
from skimage import data

import intricacy
from intricacy.measures import Picture
from intricacy.measures.congestion import clutter_map
from intricacy.measures.harmony import pair_harmony
from intricacy.measures.orientation import ACROSS, ALONG, RIGHT

IMAGES = ("synthetic, even sides", "synthetic, odd sides", "chelsea", "coffee", "astronaut")
EXPECTED = {
    "contrast": (1.965715, 1.699867, 0.171659, 0.292225, 0.301733),
    "correlation": (0.602654, 0.658993, 0.921735, 0.957296, 0.970273),
    "energy": (0.071383, 0.078061, 0.201538, 0.109439, 0.110894),
    "homogeneity": (0.734306, 0.771253, 0.917905, 0.900948, 0.911350),
    "frequency_factor": (0.478723, 0.472222, 0.446309, 0.447236, 0.413725),
    "edge_density": (0.206136, 0.187327, 0.099113, 0.038808, 0.053341),
    "compression_ratio": (0.510851, 0.556216, 0.248421, 0.298893, 0.261501),
    "regions": (324, 201, 263, 658, 1088),
    "colorfulness": (1.109613, 1.099760, 0.297705, 0.603278, 0.569452),
    "colors": (3469, 2573, 257, 492, 858),
    "feature_congestion": (14.2558691, 12.7548182, 2.4976270, 3.6645283, 4.2797507),
    "subband_entropy": (3.2887984, 3.0959208, 3.5346430, 3.1193107, 3.1930052),
}
TOLERANCES = {
    "compression_ratio": {"rel": 0.01},  # JPEG encoders differ a little between builds.
    "regions": {"rel": 0.03},  # Rounding decides pixels on the window's rim.
    "feature_congestion": {"rel": 1e-5},
    "subband_entropy": {"abs": 1e-4},
}


def synthetic(height, width):
    y, x = np.indices((height, width))
    red = 3 * x + 5 * y + x * y % 23
    green = x * x // 7 + 2 * y + 90 * ((x // 16 + y // 12) % 2)
    blue = ((x - 40) ** 2 + (y - 30) ** 2) // 9
    return (np.dstack([red, green, blue]) % 256).astype(np.uint8)


@cache
def measured(image):
    sizes = dict(zip(IMAGES, [(96, 128), (75, 101)], strict=False))
    return intricacy.measure(synthetic(*sizes[image]) if image in sizes else getattr(data, image)())


@pytest.mark.parametrize("image", IMAGES)
def test_the_measures_have_their_known_values(image):
    index = IMAGES.index(image)
    assert {name: measured(image)[name] for name in EXPECTED} == {
        name: pytest.approx(values[index], **TOLERANCES.get(name, {"abs": 1e-6}))
        for name, values in EXPECTED.items()
    }


def test_the_clutter_map_is_right_in_the_corners_and_inside():
    clutter = clutter_map(Picture(synthetic(96, 128)))
    found = clutter[0, 0], clutter[20, 30], clutter[95, 127]
    assert found == pytest.approx([3.2152955, 9.2980770, 12.0967485], rel=1e-4)


def test_the_oriented_filters_are_the_originals():
    horizontal = np.outer(ACROSS, ALONG)
    found = horizontal[6, 6], horizontal[4, 6], RIGHT[6, 6], RIGHT[4, 4], RIGHT[4, 8]
    expected = 0.0308629168, 0.0026192011, 0.0306812234, -0.0099483053, 0.0112795751
    assert found == pytest.approx(expected, abs=1e-10)


@pytest.mark.parametrize(
    ("first", "second", "harmony"),
    [
        ((50, 0, 0), (50, 0, 0), 0.251426),
        ((100, 0, 0), (0, 0, 0), 0.546030),
        ((50, 60, 40), (50, -50, 30), -0.934839),
        ((85, 0, 70), (40, 10, -45), 0.110443),
    ],
)
def test_two_colours_have_the_harmony_of_ou_and_luo(first, second, harmony):
    assert pair_harmony(np.array(first), np.array(second)) == pytest.approx(harmony, abs=1e-6)


def test_harmony_pairs_the_regions_and_passes_over_a_speck():
    pixels = np.zeros((400, 400, 3), np.uint8)
    pixels[:, 200:] = 255
    pixels[50:58, 50:58] = (255, 0, 0)
    values = intricacy.measure(pixels, ["regions", "color_harmony"])
    assert values == {"regions": 3, "color_harmony": pytest.approx(0.546030, abs=1e-6)}


def test_both_sides_of_a_drawn_edge_count_whatever_the_rounding():
    pixels = np.zeros((50, 80), np.uint8)
    pixels[:, 33:] = 201
    assert intricacy.measures.edge_density(pixels) == 2 * 48 / (50 * 80)


def test_regions_do_not_wrap_around_the_sides_as_edison_s_do():
    pixels = np.zeros((40, 60), np.uint8)
    pixels[:, 20:40] = 255
    assert intricacy.measure(pixels, ["regions"]) == {"regions": 3}


@pytest.mark.parametrize(("area", "regions"), [(19, 1), (20, 2)])
def test_a_region_needs_twenty_pixels(area, regions):
    pixels = np.zeros((40, 40, 3), np.uint8)
    pixels[20, 10 : 10 + area] = 255
    assert intricacy.measure(pixels, ["regions"]) == {"regions": regions}
