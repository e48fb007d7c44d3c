import pytest

from intricacy_web.participant_key import participant_key


@pytest.fixture
def another_key(settings):
    """For a test that moves the storage and reads the key there. Later tests get the usual one."""
    usual = settings.MEDIA_ROOT, settings.STORAGES
    yield
    settings.MEDIA_ROOT, settings.STORAGES = usual
    participant_key.cache_clear()
    participant_key()
