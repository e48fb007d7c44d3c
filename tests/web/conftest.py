import pytest

from intricacy_web.participant_key import participant_key
from tests.factories import make_researcher


@pytest.fixture(autouse=True)
def _database(db):
    """Every test in this folder may use the database."""


@pytest.fixture(autouse=True, scope="session")
def _participant_key():
    """Read before any test moves the storage, as the server reads it when it starts."""
    participant_key()


@pytest.fixture
def researcher():
    return make_researcher()


@pytest.fixture
def signed_in(client, researcher):
    client.force_login(researcher)
    return client
