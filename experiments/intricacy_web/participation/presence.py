"""Finding a visit by its secret, and keeping track of when its participant was last there."""

import re
from collections.abc import Sequence
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from intricacy_web.participation.models import Incident, Visit
from intricacy_web.participation.previews import has_lapsed
from intricacy_web.participation.refusals import Reason, RefusalError

MAX_INTERRUPTIONS = 100  # recorded for one visit
RECEIPT = re.compile("[0-9a-f]{64}")


def visits_with(secret: str) -> QuerySet[Visit]:
    return Visit.objects.select_related("study").filter(secret_hash=secret)


def find_visit(secret: str, lock: bool = False, only: Sequence[str] = ()) -> Visit:
    """Naming the few fields that are needed halves the time to build the query."""
    visits = visits_with(secret).only(*only) if only else visits_with(secret)
    try:
        visit = (visits.select_for_update(no_key=True, of=["self"]) if lock else visits).get()
    except Visit.DoesNotExist:
        raise RefusalError(Reason.UNKNOWN_CODE) from None
    if has_lapsed(visit):
        raise RefusalError(Reason.UNKNOWN_CODE)
    return visit


def visit_with_receipt(receipt: str) -> Visit | None:
    """When a visit is over, its browser trades the personal code for the code's hash.

    This receipt reopens the closing page, but gives the browser's next user no way to withdraw.
    """
    visit = visits_with(receipt).first() if RECEIPT.fullmatch(receipt) else None
    return visit if visit and is_over(visit) and not has_lapsed(visit) else None


def is_over(visit: Visit) -> bool:
    return visit.status != Visit.Status.UNDER_WAY or is_expired(visit)


def is_expired(visit: Visit) -> bool:
    away = timezone.now() - visit.last_seen_at
    limit = timedelta(hours=visit.study.resume_hours)
    return visit.status == Visit.Status.UNDER_WAY and away > limit


def touch(visit: Visit) -> None:
    visit.last_seen_at = timezone.now()
    Visit.objects.filter(pk=visit.pk).update(last_seen_at=visit.last_seen_at)


def resume(visit: Visit) -> None:
    """Note that the participant has come back, if they still may."""
    if is_over(visit):
        return
    touch(visit)
    if visit.incidents.filter(kind=Incident.Kind.INTERRUPTION).count() < MAX_INTERRUPTIONS:
        visit.incidents.create(kind=Incident.Kind.INTERRUPTION)
