"""Exclude participants from the results, or restore them. Their ratings stay either way."""

from collections.abc import Collection

from django.contrib.auth.models import User
from django.db import transaction

from intricacy.errors import InputError
from intricacy_web.participation.models import Exclusion, Visit
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.states import close_if_done
from intricacy_web.studies.models import Study

MAX_REASON_LENGTH = 500


@transaction.atomic
def set_excluded(
    study: Study, visit_ids: Collection[int], excluded: bool, reason: str, by: User
) -> int:
    """Log the decision for each participant that it changes, and return their number."""
    visits = list(study.visits.counted().filter(pk__in=visit_ids).select_for_update())
    if len(visits) != len(set(visit_ids)):
        raise InputError("One of these participants is not in this study.")
    for visit in visits:
        if visit.status != Visit.Status.FINISHED:
            raise ConflictError(f"{visit} has not finished, and so is in no result as it is.")
    changed = [visit.pk for visit in visits if visit.is_excluded != excluded]
    if changed:
        study.visits.filter(pk__in=changed).update(is_excluded=excluded)
        Exclusion.objects.bulk_create(
            Exclusion(visit_id=pk, excluded=excluded, reason=reason, by=by) for pk in changed
        )
        study.mark_data_changed()
        close_if_done(study)
    return len(changed)
