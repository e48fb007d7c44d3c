"""Visits that count for nothing: a member's preview, and a test run from the recruiting service.

The participants' API never looks at sessions, so the page hands it a signed ticket.
"""

from datetime import timedelta

from django.contrib.auth.models import User
from django.core import signing

from intricacy_web.participation.models import Visit
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies.access import Person, has_role
from intricacy_web.studies.models import Role, Study

TICKET_LIFE = timedelta(hours=12)


def preview_ticket(study: Study, member: Person | None, is_test_run: bool = False) -> str:
    """With no member it is for whoever comes while the study takes test runs from anyone."""
    return signing.dumps([study.code, member and member.pk, is_test_run], salt=__name__)


def redeem_ticket(visit: Visit, ticket: str) -> None:
    """Make a preview or a test run of a visit that is about to start."""
    try:
        code, member, is_test_run = signing.loads(ticket, salt=__name__, max_age=TICKET_LIFE)
    except signing.BadSignature:
        raise RefusalError(Reason.STALE_PAGE) from None
    visit.kind = Visit.Kind.PREVIEW
    visit.previewer = User.objects.filter(pk=member).first()
    visit.recruiter = visit.study.recruiter if is_test_run else ""
    if code != visit.study.code or has_lapsed(visit):
        raise RefusalError(Reason.STALE_PAGE)


def has_lapsed(visit: Visit) -> bool:
    """Whether this is a preview by someone who may no longer see the study."""
    if visit.kind != Visit.Kind.PREVIEW:
        return False
    if member := visit.previewer:
        return not (member.is_active and has_role(member, visit.study, Role.VIEWER))
    return not (visit.is_test_run and visit.study.takes_test_runs)
