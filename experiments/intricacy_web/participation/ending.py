"""The ways in which a visit ends. Each function takes a visit whose row is locked."""

import re

from django.utils import timezone

from intricacy_web.participation.labels import unnumbered_label
from intricacy_web.participation.models import Exclusion, Trial, Visit
from intricacy_web.studies.lifecycle.checklist import MIN_IMAGES
from intricacy_web.studies.lifecycle.states import close_if_done


def finish(visit: Visit) -> None:
    study = visit.study
    is_attentive = visit.trials.failed_checks().count() <= study.failures_allowed
    rated = visit.trials.filter(kind=Trial.Kind.MAIN).exclude(rating=None)
    ratings = list(rated.values_list("rating", flat=True))
    # Too few ratings mean a lost image. A replacement would fare no better, and be paid too.
    visit.is_scorable = len(ratings) < MIN_IMAGES or len(set(ratings)) > 1
    _end(visit, Visit.Status.FINISHED if is_attentive else Visit.Status.FAILED_ATTENTION)
    if visit.kind == Visit.Kind.PREVIEW:
        return
    study.mark_data_changed()
    close_if_done(study)


def screen_out(visit: Visit) -> None:
    """Beside a recruiter's records, a time or a label seen earlier would name the person."""
    _erase(visit)
    visit.label = unnumbered_label()
    visit.status, visit.step = Visit.Status.SCREENED_OUT, Visit.Step.END
    day = timezone.now().replace(hour=0, minute=0, second=0, microsecond=0)
    visit.consented_at = visit.last_seen_at = visit.ended_at = day
    visit.save()


def withdraw(visit: Visit) -> None:
    if visit.status in (Visit.Status.WITHDRAWN, Visit.Status.SCREENED_OUT):
        return  # nothing is left to erase
    was_in_results = visit.status in (Visit.Status.FINISHED, Visit.Status.FAILED_ATTENTION)
    _erase(visit)
    _end(visit, Visit.Status.WITHDRAWN)
    if was_in_results and visit.kind != Visit.Kind.PREVIEW:
        visit.study.mark_data_changed()


def _erase(visit: Visit) -> None:
    """What stays is the record of consent, and the hashes that refuse a second visit."""
    for relation in Visit._meta.related_objects:
        # Every row that refers to the visit, in this app or one above it, stored reports included.
        relation.field.model._base_manager.filter(**{relation.field.name: visit}).delete()
    _unquote_outside_id(visit)
    visit.outside_id = visit.gender = ""
    visit.age = visit.dark_bands = visit.light_bands = visit.display_scale = None
    visit.is_excluded, visit.is_scorable = False, True


def _unquote_outside_id(visit: Visit) -> None:
    """The reason for excluding someone else may name this person, as a second account does."""
    if not visit.outside_id:
        return
    quoted = re.compile(rf"(?<!\w){re.escape(visit.outside_id)}(?!\w)", re.IGNORECASE)
    decisions = Exclusion.objects.filter(visit__study=visit.study_id)
    quoting = decisions.filter(reason__icontains=visit.outside_id)
    for pk, reason in quoting.values_list("pk", "reason"):
        decisions.filter(pk=pk).update(reason=quoted.sub("…", reason))


def _end(visit: Visit, status: Visit.Status) -> None:
    visit.status, visit.step, visit.ended_at = status, Visit.Step.END, timezone.now()
    visit.save()
