"""How far a study's participants have come."""

from dataclasses import dataclass
from datetime import timedelta

from django.db.models import Count, Q
from django.utils import timezone

from intricacy_web.participation.models import Visit
from intricacy_web.studies.models import Study

IS_LEFT_OUT = Q(rater__left_out__gt="")  # by the scoring, such as for giving one rating throughout


@dataclass(frozen=True)
class Funnel:
    """The six counts after `consented` add up to it. Previews are in none."""

    consented: int
    screened_out: int
    under_way: int
    left: int
    failed_attention: int
    withdrawn: int
    finished: int
    imported: int
    excluded: int  # of the finished and the imported
    left_out: int = 0  # of the rest of them: their ratings cannot be scored


def has_left(study: Study) -> Q:
    """Unfinished visits that have been silent for longer than their images stay reserved."""
    since = timezone.now() - timedelta(minutes=study.reservation_minutes)
    return Q(status=Visit.Status.UNDER_WAY, last_seen_at__lt=since)


def funnel(study: Study) -> Funnel:
    counts = dict.fromkeys(Funnel.__dataclass_fields__, 0)
    groups = (
        study.visits.counted()
        .values_list("kind", "status", "is_excluded")
        .annotate(size=Count("*"), left=Count("pk", filter=has_left(study)))
    )
    for kind, status, is_excluded, size, left in groups:
        if kind == Visit.Kind.IMPORTED:
            counts["imported"] += size
        else:
            counts["consented"] += size
            counts[status] += size - left
            counts["left"] += left
        if is_excluded and status == Visit.Status.FINISHED:
            counts["excluded"] += size
    counts["left_out"] = study.visits.usable().filter(IS_LEFT_OUT).count()
    return Funnel(**counts)
