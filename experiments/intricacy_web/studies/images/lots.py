"""Files are stored before their rows are. A lot says so first, so that a kill leaves no orphans.

Only files that a lot names are ever swept: a listing of the storage, held against a wrong or an
older database, would take people's images for orphans.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from django.utils import timezone

from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.storage import FILE_NAMES, delete_unused, store_as
from intricacy_web.studies.models.stimulus import PendingFiles
from intricacy_web.studies.tokens import new_token

ABANDONED_AFTER = timedelta(hours=1)


class Lot:
    def __init__(self, count: int) -> None:
        tokens = [new_token() for _ in range(count)]
        self.record = PendingFiles.objects.create(tokens=tokens)
        self.tokens = iter(tokens)
        self.stored: list[str] = []

    def store(self, **contents: bytes) -> dict[str, str]:
        """The files of one image, by their kinds in `FILE_NAMES`. Threads may call it."""
        token, names = next(self.tokens), {}
        for kind, content in contents.items():
            names[kind] = store_as(FILE_NAMES[kind].format(token), content)
            self.stored.append(names[kind])
        return names

    def claim(self) -> None:
        """Call it in the transaction that adds the rows, to be sure that the files are there."""
        if not PendingFiles.objects.filter(pk=self.record.pk).update(touched_at=timezone.now()):
            raise ConflictError("the upload stalled for too long: try again")


@contextmanager
def storing(count: int) -> Iterator[Lot]:
    """Room for `count` images. At the end, the files that no row refers to are deleted."""
    lot = Lot(count)
    try:
        yield lot
    finally:
        delete_unused(lot.stored)
        lot.record.delete()


def sweep_abandoned() -> None:
    """Delete what killed uploads have left."""
    abandoned = PendingFiles.objects.filter(touched_at__lt=timezone.now() - ABANDONED_AFTER)
    for record in list(abandoned):
        if abandoned.filter(pk=record.pk).delete()[0]:  # unless it has been claimed meanwhile
            patterns = FILE_NAMES.values()
            delete_unused(name.format(token) for token in record.tokens for name in patterns)
