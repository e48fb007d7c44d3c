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
from intricacy_web.participation.models import Visit
from intricacy_web.participation.outside_ids import hash_to_store, possible_hashes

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
    taken = set(Visit.objects.values_list("outside_id_hash", flat=True))
    for visit in _identified_visits():
        # Of two visits with one ID, only one may have its hash.
        if not _fits(visit) and (new := hash_to_store(visit.study, visit.outside_id)) not in taken:
            Visit.objects.filter(pk=visit.pk).update(outside_id_hash=new)
            taken.add(new)
    KeyFingerprint.objects.update_or_create(pk=1, defaults={"digest": _digest(key)})


def _fits_the_visits() -> bool:
    """A database from before fingerprints were kept knows its key by the hashes that it made."""
    visits = _identified_visits()
    return not visits or any(map(_fits, visits))


def _fits(visit: Visit) -> bool:
    return visit.outside_id_hash in possible_hashes(visit.study, visit.outside_id)


def _identified_visits() -> list[Visit]:
    visits = Visit.objects.exclude(outside_id="").exclude(outside_id_hash="")
    return list(visits.prefetch_related("study").order_by("pk"))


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
