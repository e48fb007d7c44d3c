"""What was erased after a backup was made stays erased when that backup is restored."""

from datetime import datetime

from intricacy_web.operations import schema
from intricacy_web.operations.models import AbsentErasure
from intricacy_web.participation import ending
from intricacy_web.participation.models import Visit

ERASED = (Visit.Status.WITHDRAWN, Visit.Status.SCREENED_OUT)
# A visit's token, with how and when it ended.
Erasures = dict[str, tuple[str, datetime | None]]


def known_erasures(tables: list[schema.Table]) -> Erasures:
    sources = (Visit._meta.label, AbsentErasure._meta.label)
    return {
        token: (status, ended_at)
        for table in tables
        if table._meta.label in sources
        for token, status, ended_at in table._base_manager.filter(status__in=ERASED).values_list(
            "token", "status", "ended_at"
        )
    }


def erase_again(erasures: Erasures) -> int:
    """Returns how many visits the backup had brought back."""
    absent = known_erasures([AbsentErasure]) | erasures
    count = 0
    for pk, token, status in list(Visit.objects.values_list("pk", "token", "status")):
        if not (erasure := absent.pop(token, None)) or status in ERASED:
            continue
        how, when = erasure
        visit = Visit.objects.get(pk=pk)
        if how == Visit.Status.WITHDRAWN:
            ending.withdraw(visit)
        else:
            ending.screen_out(visit)
        Visit.objects.filter(pk=pk).update(ended_at=when)
        count += 1
    AbsentErasure.objects.all().delete()
    AbsentErasure.objects.bulk_create(
        AbsentErasure(token=token, status=how, ended_at=when)
        for token, (how, when) in absent.items()
    )
    return count
