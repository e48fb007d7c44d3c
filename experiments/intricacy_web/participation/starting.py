"""From consent to a visit with its trials planned."""

import hashlib
from dataclasses import dataclass

from django.db import transaction
from django.utils import timezone

from intricacy_web.participation import screening
from intricacy_web.participation.admission import check_admission
from intricacy_web.participation.labels import save_with_next_number, unnumbered_label
from intricacy_web.participation.models import Visit
from intricacy_web.participation.outside_ids import hash_to_store
from intricacy_web.participation.planning import plan_trials
from intricacy_web.participation.previews import redeem_ticket
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.participation.start_limit import count_start
from intricacy_web.studies import wording
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.models import Study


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


@transaction.atomic
def start_visit(study: Study, secret: str, agreement: Agreement, address: str) -> Visit:
    """Starting twice with one secret gives the same visit, so a lost reply does no harm."""
    hold(study)
    if visit := study.visits.filter(secret_hash=secret).first():
        return visit
    visit = Visit(study=study, secret_hash=secret, age=agreement.age, gender=agreement.gender)
    if agreement.preview_ticket:
        redeem_ticket(visit, agreement.preview_ticket)
    else:
        check_admission(study, agreement.outside_id)
        visit.recruiter = study.recruiter
    if visit.recruiter and study.id_parameter:
        visit.outside_id = agreement.outside_id
        if not visit.is_test_run:
            visit.outside_id_hash = hash_to_store(study, agreement.outside_id)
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
