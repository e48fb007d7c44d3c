import pytest
from django.core.files.storage import default_storage

from intricacy.errors import InputError
from intricacy_web.operations.key_check import replace_key, settle_key
from intricacy_web.operations.models import KeyFingerprint
from intricacy_web.participant_key import participant_key
from intricacy_web.participation import ending
from intricacy_web.participation.models import Visit
from intricacy_web.participation.outside_ids import hash_to_store
from tests.factories import make_study, make_visit


@pytest.fixture
def key_file(another_key, settings, tmp_path):
    """A new installation, after its first start."""
    settings.MEDIA_ROOT = tmp_path
    settle_key()
    return tmp_path / "participant-key"


def take_part(study, outside_id):
    hashed = hash_to_store(study, outside_id)
    return make_visit(study, outside_id=outside_id, outside_id_hash=hashed)


def has_taken_part(study, outside_id):
    return Visit.objects.filter(outside_id_hash=hash_to_store(study, outside_id)).exists()


def test_the_first_start_makes_the_key_and_later_ones_keep_it(key_file):
    key = key_file.read_text()
    settle_key()
    assert len(key) == 64
    assert participant_key() == key_file.read_text() == key != KeyFingerprint.objects.get().digest
    assert default_storage.listdir("") == ([], ["participant-key"])


@pytest.mark.parametrize("has_fingerprint", [True, False])
@pytest.mark.parametrize(
    ("found", "message"),
    [(None, "is missing"), (b"", "is missing"), (b"0" * 64, "not this"), (b"\xff", "not this")],
)
def test_any_other_key_is_refused_until_the_right_one_is_back(
    key_file, has_fingerprint, found, message
):
    study, key = make_study(), key_file.read_bytes()
    take_part(study, "P1")
    if not has_fingerprint:  # as 0.2.0 left it
        KeyFingerprint.objects.all().delete()
    key_file.unlink()
    if found is not None:
        key_file.write_bytes(found)

    with pytest.raises(InputError, match=f"(?s){message}.*files/participant-key"):
        settle_key()
    assert (key_file.read_bytes() if key_file.exists() else None) == found

    key_file.write_bytes(key)
    settle_key()
    assert has_taken_part(study, "P1")


def test_an_older_database_needs_its_key_once_anyone_has_come(key_file):
    study = make_study()
    make_visit(study, kind=Visit.Kind.IMPORTED)
    KeyFingerprint.objects.all().delete()
    key_file.unlink()
    settle_key()

    make_visit(study)
    KeyFingerprint.objects.all().delete()
    key_file.unlink()
    with pytest.raises(InputError, match="is missing"):
        settle_key()


def test_a_key_that_is_lost_for_good_is_replaced_and_ids_are_still_known(key_file):
    study = make_study()
    take_part(study, "stays")
    ending.withdraw(take_part(study, "withdrew"))
    with pytest.raises(InputError, match="is the right one"):
        replace_key()

    key_file.unlink()
    assert replace_key() == 1
    settle_key()
    assert has_taken_part(study, "stays")
    assert not has_taken_part(study, "withdrew")


def test_ids_from_before_a_key_that_was_replaced_unnoticed_are_known_again(key_file):
    """0.2.0 made a new key when it found none, so its databases can hold the hashes of two."""
    study = make_study()
    for outside_id in ["once", "twice"]:
        take_part(study, outside_id)
    KeyFingerprint.objects.all().delete()
    key_file.write_text("the second key")
    participant_key.cache_clear()
    take_part(study, "twice")

    settle_key()
    assert has_taken_part(study, "once")
    assert Visit.objects.filter(outside_id="twice").count() == 2
