"""What someone leaves with: an address, a code, and advice on what to do at their service."""

from enum import StrEnum
from typing import NamedTuple
from urllib.parse import quote

from intricacy_web.participation import outside_ids
from intricacy_web.participation.models import Visit
from intricacy_web.participation.presence import is_over
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies.models import Study
from intricacy_web.studies.recruiting import failures_forgiven
from intricacy_web.studies.services import ID_SLOT, prolific_code, service_of

Recruiter = Study.Recruiter
Status = Visit.Status


class Advice(StrEnum):
    """The page has the words for each."""

    NONE = ""
    SUBMIT = "submit"  # complete the submission on Prolific
    CREDIT = "credit"  # SONA grants credit when the address is loaded
    GO_BACK = "go_back"
    RETURN = "return"  # return the submission on Prolific
    CANCEL = "cancel"  # cancel the sign-up in SONA
    CONTACT = "contact"  # they may be owed something that the study has no exit for


class Exit(NamedTuple):
    url: str = ""
    completion_code: str = ""
    advice: Advice = Advice.NONE
    send_on: bool = False


def outcome_of(visit: Visit) -> str:
    """The status as the person is told it. A failure may cost their scores and not their pay."""
    if visit.status != Status.FAILED_ATTENTION:
        return visit.status
    forgiven = failures_forgiven(visit.study, visit.service)
    return Status.FINISHED if visit.trials.failed_checks().count() <= forgiven else visit.status


def exit_of(visit: Visit, id_in_link: str) -> Exit:
    """The ID of someone who was screened out is not kept, so their browser supplies it."""
    study = visit.study
    if not is_over(visit):
        raise RefusalError(Reason.WRONG_STEP)
    if visit.service != study.recruiter:
        return Exit(advice=Advice.CONTACT)  # the study's exits are now another service's
    if visit.kind == Visit.Kind.PREVIEW and not visit.is_test_run:
        return _exit_after(study, outcome_of(visit), "preview")._replace(send_on=False)
    is_theirs = visit.is_test_run or outside_ids.is_theirs(visit, id_in_link)
    outside_id = visit.outside_id or (id_in_link if is_theirs else "")
    return _exit_after(study, outcome_of(visit), outside_id)


def exit_without_consent(study: Study, outside_id: str) -> Exit:
    return _unpaid(study, study.exit_no_consent, outside_id)


def exit_for_device(study: Study, outside_id: str) -> Exit:
    return _unpaid(study, study.exit_unsuitable_device, outside_id)


def exit_on_refusal(study: Study, reason: Reason, outside_id: str) -> Exit:
    if reason == Reason.TAKEN_PART:
        return _paid(study, "", outside_id)
    if reason in (Reason.NOT_OPEN, Reason.FULL, Reason.BUSY):
        return _unpaid(study, study.exit_no_place, outside_id)
    return Exit()  # they can put it right themselves


def _exit_after(study: Study, outcome: str, outside_id: str) -> Exit:
    # SONA has one address, and credits for taking part.
    otherwise = study.exit_completed if study.recruiter == Recruiter.SONA else ""
    match outcome:
        case Status.FINISHED:
            return _paid(study, study.exit_completed, outside_id, study.completion_code)
        case Status.SCREENED_OUT:
            return _paid(study, study.exit_screened_out or otherwise, outside_id)
        case Status.FAILED_ATTENTION:
            return _paid(study, study.exit_failed_attention or otherwise, outside_id)
        case Status.WITHDRAWN:
            return exit_without_consent(study, outside_id)
    return _unpaid(study, "", outside_id)  # the time to come back has run out


def _paid(study: Study, template: str, outside_id: str, code: str = "") -> Exit:
    url = _filled(template, outside_id)
    if service_of(url) == Recruiter.SONA:
        return Exit(url, code, Advice.CREDIT, send_on=True)
    if prolific_code(url):
        return Exit(url, prolific_code(url), Advice.SUBMIT)
    if url:
        return Exit(url, code, Advice.GO_BACK)
    has_proof = code and study.recruiter != Recruiter.SONA
    needs_nothing = has_proof or study.recruiter == Recruiter.NONE
    return Exit("", code, Advice.NONE if needs_nothing else Advice.CONTACT)


def _unpaid(study: Study, template: str, outside_id: str) -> Exit:
    url = _filled(template, outside_id)
    if study.recruiter == Recruiter.PROLIFIC:
        return Exit(url, advice=Advice.RETURN)
    if url:
        return _paid(study, template, outside_id)._replace(send_on=False)
    advice: dict[str, Advice] = {Recruiter.SONA: Advice.CANCEL, Recruiter.OTHER: Advice.CONTACT}
    return Exit(advice=advice.get(study.recruiter, Advice.NONE))


def _filled(template: str, outside_id: str) -> str:
    if ID_SLOT in template and not outside_id:
        return ""
    return template.replace(ID_SLOT, quote(outside_id, safe=""))
