"""Whether the stored participant key is the database's. With another, an ID could be paid twice."""

import hashlib
import secrets
from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import transaction

from intricacy.errors import InputError
from intricacy_web.operations.models import KeyFingerprint
from intricacy_web.participant_key import FILE_NAME, participant_key
from intricacy_web.participation.codes import outside_id_hash
from intricacy_web.participation.models import Visit

RECOVERY = """Without its own key, people who have taken part could do so again, and be paid twice.
To recover, do one of these:
  Check that the storage is the one that this database was used with, and can be read.
  Put the key back. Every backup holds it, as files/participant-key.
  If it is lost for good, run: intricacy new-participant-key"""


def settle_key() -> None:
    """Make the key of a new installation, and refuse any but the one that the database knows."""
    key, known = _stored_key(), KeyFingerprint.objects.first()
    if not key:
        if known or Visit.objects.exclude(kind=Visit.Kind.IMPORTED).exists():
            raise InputError(f"The participant key is missing from {_place()}.\n{RECOVERY}")
        key = _store_new_key()
    if not (known.digest == _digest(key) if known else _fits_the_visits()):
        raise InputError(f"The participant key in {_place()} is not this database's.\n{RECOVERY}")
    if not known:
        _adopt(key)


def replace_key() -> int:
    """Go on with a new key. Returns how many visits have lost their ID, and so cannot follow."""
    key = _stored_key()
    if key and KeyFingerprint.objects.filter(digest=_digest(key)).exists():
        raise InputError(f"The participant key in {_place()} is the right one, so it stays.")
    # A key that is there is used: it may be another installation's only copy.
    _adopt(key or _store_new_key())
    return Visit.objects.filter(outside_id="").exclude(outside_id_hash="").count()


@transaction.atomic
def _adopt(key: str) -> None:
    """Record the stored key, and hash anew each ID that another key has hashed."""
    visits = _identified_visits()
    present = {made for *_, made in visits}
    # An ID that has taken part twice gets one hash, which is all that may exist.
    wanted = {outside_id_hash(code, outside_id): pk for pk, code, outside_id, _ in visits}
    stale = [Visit(pk=pk, outside_id_hash=new) for new, pk in wanted.items() if new not in present]
    Visit.objects.bulk_update(stale, ["outside_id_hash"], batch_size=200)
    KeyFingerprint.objects.update_or_create(pk=1, defaults={"digest": _digest(key)})


def _fits_the_visits() -> bool:
    """A database from before fingerprints were kept knows its key by the hashes that it made."""
    visits = _identified_visits()
    return not visits or any(outside_id_hash(code, id_) == made for _, code, id_, made in visits)


def _identified_visits() -> list[tuple[int, str, str, str]]:
    visits = Visit.objects.exclude(outside_id="").exclude(outside_id_hash="").order_by("pk")
    return list(visits.values_list("pk", "study__code", "outside_id", "outside_id_hash"))


def _stored_key() -> str:
    participant_key.cache_clear()
    with _explaining("read"):
        return participant_key() if default_storage.exists(FILE_NAME) else ""


def _store_new_key() -> str:
    with _explaining("written and read back"):
        # Tried on another file first: a bucket that may not be read seems to have no key.
        trial = default_storage.save(f"trial-{secrets.token_hex(8)}", ContentFile(b"trial"))
        try:
            default_storage.open(trial).close()
        finally:
            default_storage.delete(trial)
        default_storage.delete(FILE_NAME)  # empty, if the first start was cut short
        default_storage.save(FILE_NAME, ContentFile(secrets.token_hex(32).encode()))
    return _stored_key()


@contextmanager
def _explaining(done: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:  # each kind of storage has errors of its own
        raise InputError(f"Files in {_place()} cannot be {done}: {error}") from error


def _digest(key: str) -> str:
    return hashlib.sha256(key.encode()).hexdigest()


def _place() -> str:
    bucket = getattr(default_storage, "bucket_name", None)
    return f"the bucket {bucket}" if bucket else str(settings.MEDIA_ROOT)
