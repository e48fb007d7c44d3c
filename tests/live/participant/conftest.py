from contextlib import ExitStack

import pytest

from tests.factories import make_study
from tests.live.participant.driver import Driver


@pytest.fixture
def departures():
    """The addresses of other sites that a test answers in their stead."""
    return set()


@pytest.fixture
def sit_down(browser, live_server, departures):
    """Seat someone at a browser of their own, in a given study or a new one without plates.

    A script error, a breach of the content security policy or a request to another site fails the
    test.
    """
    problems = []

    def sit_down(study=None, site=live_server.url, device=None, **settings):
        options = {"viewport": {"width": 1000, "height": 700}} | (device or {})
        context = contexts.enter_context(browser.new_context(**options))
        context.set_default_timeout(20_000)
        context.on("weberror", lambda error: problems.append(error.error))
        context.on("console", lambda line: "Security Policy" in line.text and problems.append(line))
        context.on(
            "request",
            lambda sent: site in sent.url or sent.url in departures or problems.append(sent.url),
        )
        study = study or make_study(**{"images": 3, "screening": "off"} | settings)
        return Driver(context.new_page(), site, study)

    with ExitStack() as contexts:
        yield sit_down
    assert not problems
