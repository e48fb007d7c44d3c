from collections import Counter

import pytest

from intricacy_web.operations import demo
from intricacy_web.studies.models import Study
from tests.factories import make_stimulus, make_study


@pytest.fixture
def earlier(researcher):
    """A demo study from before there were groups."""
    study = make_study(researcher, name=demo.OPEN_NAME)
    for seed, name in enumerate(["cat-whole.png", "cat-centre.png", "my-own.png"]):
        make_stimulus(study, name, seed)
    return study


def test_the_parts_of_each_photograph_are_a_group(researcher, earlier):
    demo.create_studies(researcher)
    images = Study.objects.get(name=demo.SIMULATED_NAME).stimuli
    rated = images.filter(is_practice=False)
    assert list(Counter(image.group for image in rated).values()) == [2] * 16
    assert len({(image.width, image.height) for image in images.all()}) == 1
    assert [image.group for image in earlier.stimuli.order_by("pk")] == ["cat", "cat", ""]
