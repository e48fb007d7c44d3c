import pytest
from django.urls import reverse

from tests.factories import make_researcher


@pytest.fixture
def researcher(transactional_db):
    return make_researcher()


@pytest.fixture
def visit_page(page, live_server, client, researcher):
    """Open one of a study's pages, signed in."""
    client.force_login(researcher)
    session = {"name": "sessionid", "value": client.cookies["sessionid"].value}
    page.context.add_cookies([session | {"url": live_server.url}])
    return lambda name, *arguments: page.goto(live_server.url + reverse(name, args=arguments))
