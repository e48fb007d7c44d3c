"""From consent to a visit with its trials planned."""

import hashlib
import re
from dataclasses import dataclass
from datetime import timedelta

from django.core import signing
from django.db import transaction
from django.utils import timezone

from intricacy_web.participation import screening
from intricacy_web.participation.codes import outside_id_hash
from intricacy_web.participation.labels import save_with_next_number, unnumbered_label
from intricacy_web.participation.limits import MAX_OUTSIDE_ID_LENGTH
from intricacy_web.participation.models import Visit
from intricacy_web.participation.planning import plan_trials
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.participation.start_limit import count_start
from intricacy_web.studies import wording
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Study

# Braces or a percent sign mean a placeholder that the recruiting service did not fill in.
OUTSIDE_ID = re.compile(rf"[^{{}}%\x00-\x1f\x7f]{{1,{MAX_OUTSIDE_ID_LENGTH}}}")
TICKET_LIFE = timedelta(hours=12)


@dataclass(frozen=True)
class Agreement:
    """What a person sends by consenting."""

    consent_digest: str
    outside_id: str = ""
    age: int | None = None
    gender: str = ""
    preview_ticket: str = ""


def consent_digest(study: Study) -> str:
    """Names the text on the page, so that the text on record is the one that was read."""
    return hashlib.sha256(wording.consent_text(study).encode()).hexdigest()


def preview_ticket(study: Study) -> str:
    """Proof that a member opened the preview. The participants' API never looks at sessions."""
    return signing.dumps(study.code, salt=__name__)


def check_admission(study: Study, outside_id: str) -> None:
    if study.state != Study.State.OPEN:
        raise RefusalError(Reason.NOT_OPEN)
    if study.id_parameter and not OUTSIDE_ID.fullmatch(outside_id):
        raise RefusalError(Reason.MISSING_ID)


@transaction.atomic
def start_visit(study: Study, secret: str, agreement: Agreement, address: str) -> Visit:
    """Starting twice with one secret gives the same visit, so a lost reply does no harm."""
    hold(study)
    if visit := study.visits.filter(secret_hash=secret).first():
        return visit
    visit = Visit(study=study, secret_hash=secret, age=agreement.age, gender=agreement.gender)
    if agreement.preview_ticket:
        _check_ticket(study, agreement.preview_ticket)
        visit.kind = Visit.Kind.PREVIEW
    else:
        check_admission(study, agreement.outside_id)
        if study.id_parameter:
            _claim_outside_id(visit, agreement.outside_id)
    if not study.is_simulated:  # a simulation's participants all come from one address
        count_start(study, address)
    if agreement.consent_digest != consent_digest(study):
        raise RefusalError(Reason.STALE_PAGE)
    visit.consent, _ = study.consents.get_or_create(text=wording.consent_text(study))
    visit.consented_at = timezone.now()
    visit.step = Visit.Step.SCREENING if screening.plates_of(visit) else Visit.Step.CALIBRATION
    if visit.step == Visit.Step.SCREENING and visit.kind != Visit.Kind.PREVIEW:
        visit.label = unnumbered_label()
        visit.save()
    else:
        save_with_next_number(visit)
    plan_trials(visit)
    return visit


def _check_ticket(study: Study, ticket: str) -> None:
    try:
        is_valid = signing.loads(ticket, salt=__name__, max_age=TICKET_LIFE) == study.code
    except signing.BadSignature:
        is_valid = False
    if not is_valid:
        raise RefusalError(Reason.STALE_PAGE)


def _claim_outside_id(visit: Visit, outside_id: str) -> None:
    visit.outside_id = outside_id
    visit.outside_id_hash = outside_id_hash(visit.study.code, outside_id)
    if visit.study.visits.filter(outside_id_hash=visit.outside_id_hash).exists():
        raise RefusalError(Reason.TAKEN_PART)
