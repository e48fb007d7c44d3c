"""A study's link and exits: what the researcher pastes from a service, and what follows from it."""

import re
from collections.abc import Collection, Iterator
from urllib.parse import urlsplit

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.validators import URLValidator
from django.http import HttpRequest

from intricacy_web.studies import services
from intricacy_web.studies.models import Study
from intricacy_web.studies.services import ID_PARAMETERS, ID_SLOT, prolific_code, service_of

Recruiter = Study.Recruiter
# The page holds these before anyone has consented.
PUBLIC_EXITS = ("exit_unsuitable_device", "exit_no_place")
EXITS = (
    "exit_completed",
    "exit_screened_out",
    "exit_failed_attention",
    "exit_no_consent",
    *PUBLIC_EXITS,
)
ISSUED = ("completion_code", *EXITS)  # by a service, for one study
SERVICE_SETTINGS = ("id_parameter", *ISSUED)
PASTE_PROLIFICS = "Paste the code from Prolific, or its whole web address with ?cc= and the code."


def entry_link(request: HttpRequest, study: Study) -> str:
    """The link to hand out, or to paste into the recruiting service."""
    link = request.build_absolute_uri(settings.PUBLIC_URL + study.participant_path)
    if not study.id_parameter:
        return link
    placeholder = services.ID_PLACEHOLDERS.get(study.recruiter, services.OTHER_PLACEHOLDER)
    return f"{link}?{study.id_parameter}={placeholder}"


def carried_over(study: Study, recruiter: str) -> dict[str, str]:
    """The service's settings as they would be after changing to this one."""
    values: dict[str, str] = {name: getattr(study, name) for name in SERVICE_SETTINGS}
    if recruiter == study.recruiter or not {recruiter, study.recruiter} & ID_PARAMETERS.keys():
        return values
    kept = {name: value for name, value in values.items() if service_of(value) == recruiter}
    if study.recruiter == Recruiter.NONE:  # filled in before the service was chosen
        kept["id_parameter"] = study.id_parameter
        if recruiter == Recruiter.PROLIFIC:
            kept["completion_code"] = study.completion_code
    return dict.fromkeys(values, "") | kept


def complete_recruiting(study: Study, old: Study, given: Collection[str]) -> None:
    """Fill in what follows from the settings named in `given`, which `study` has and `old` lacks.

    Raises `ValidationError` for what cannot work, at the field in which it was given.
    """
    if all(getattr(study, name) == getattr(old, name) for name in ("recruiter", *SERVICE_SETTINGS)):
        return
    before = carried_over(old, study.recruiter)
    for name, value in before.items():
        pasted = getattr(study, name).strip()
        # A script may send back all that it has read, the old service's addresses included.
        is_left_over = pasted == getattr(old, name) and service_of(pasted) == old.recruiter
        setattr(study, name, pasted if name in given and not is_left_over else value)
    if study.recruiter != old.recruiter and study.id_parameter == ID_PARAMETERS.get(old.recruiter):
        study.id_parameter = ""
    study.id_parameter = study.id_parameter or ID_PARAMETERS.get(study.recruiter, "")
    if problem := _code_problem(study):
        raise ValidationError({"completion_code": problem})
    if study.recruiter == Recruiter.PROLIFIC:
        _complete_prolific(study, before)
    elif study.recruiter == Recruiter.SONA:
        _complete_sona(study)
    problems = {name: _exit_problem(study, name) for name in EXITS if getattr(study, name)}
    if errors := {name: problem for name, problem in problems.items() if problem}:
        raise ValidationError(errors)


def _complete_prolific(study: Study, before: dict[str, str]) -> None:
    """The completion code and its address are one fact, so either follows a change of the other."""
    for name in EXITS:
        setattr(study, name, services.prolific_address(getattr(study, name)))
    code = prolific_code(services.prolific_address(study.completion_code))
    is_new_code = code != before["completion_code"]
    is_new_address = study.exit_completed != before["exit_completed"]
    in_address = prolific_code(study.exit_completed)
    if not study.exit_completed or (in_address and is_new_code and not is_new_address):
        study.exit_completed = services.prolific_address(code)
    elif in_address and not (code and is_new_code):
        code = in_address
    study.completion_code = code


def _complete_sona(study: Study) -> None:
    if service_of(study.completion_code):
        study.exit_completed, study.completion_code = study.completion_code, ""
    for name in EXITS:
        setattr(study, name, services.sona_address(getattr(study, name)))


def _code_problem(study: Study) -> str:
    code = study.completion_code
    if problem := _of_another_service(study, code):
        return problem
    if study.recruiter == Recruiter.PROLIFIC:
        is_usable = not code or prolific_code(services.prolific_address(code))
        return "" if is_usable else PASTE_PROLIFICS
    if study.recruiter == Recruiter.SONA and service_of(code):
        return _address_problem(study, services.sona_address(code), grants_credit=True)
    return ""


def _exit_problem(study: Study, name: str) -> str:
    address: str = getattr(study, name)
    is_completion = name == "exit_completed"
    if study.recruiter in ID_PARAMETERS and (problem := _of_another_service(study, address)):
        return problem
    grants_credit = is_completion and study.recruiter == Recruiter.SONA
    if problem := _address_problem(study, address, grants_credit):
        return problem
    if service_of(address) == Recruiter.PROLIFIC:
        if not prolific_code(address):
            return PASTE_PROLIFICS
        if is_completion and study.completion_code not in ("", prolific_code(address)):
            return "This holds a different code from the completion code. Empty it, or correct it."
    pays = service_of(address) and address in (study.exit_completed, study.exit_screened_out)
    if name in PUBLIC_EXITS and pays:
        return "Anyone can see this before taking part, so it cannot be one that pays or credits."
    return ""


def _of_another_service(study: Study, pasted: str) -> str:
    if service_of(pasted) in ("", study.recruiter):
        return ""
    service = Recruiter(service_of(pasted)).label
    return f"This address is {service}'s. Remove it, or choose {service} as the service."


def _address_problem(study: Study, address: str, grants_credit: bool) -> str:
    plain = address.replace(ID_SLOT, "0")
    try:
        URLValidator(schemes=["https", "http"])(plain)
    except ValidationError:
        is_prolific = study.recruiter == Recruiter.PROLIFIC
        return (
            PASTE_PROLIFICS if is_prolific else "Enter a whole web address, starting with https://."
        )
    if re.search(r"[{@\\]", urlsplit(address).netloc):
        return "The host's name must be written out, with no {id} and no user name."
    if "{" in plain or "}" in plain:
        return "The only placeholder is {id}."
    if ID_SLOT in address and not study.id_parameter:
        return "To use {id}, give the name of the ID in the link."
    if grants_credit and not services.query_of(address).keys() >= services.SONA_PARAMETERS:
        return "SONA's completion address holds experiment_id, credit_token and survey_code."
    return ""


def missing_exits(study: Study) -> Iterator[str]:
    """What the study lacks for someone to be paid or credited, in a sentence each."""
    if study.recruiter == Recruiter.SONA:
        if service_of(study.exit_completed) != Recruiter.SONA:
            yield "People get credit only through SONA's completion URL. A code grants none."
    elif study.recruiter != Recruiter.NONE and not (study.exit_completed or study.completion_code):
        yield "People who finish need a completion code or a return address, to be paid."
    if study.recruiter != Recruiter.PROLIFIC:
        return
    if study.screening != Study.Screening.OFF and not study.exit_screened_out:
        yield (
            "People who fail the colour-vision plates are paid through Prolific's custom "
            "screening, and need its code. Add that code, or go without screening."
        )
    can_fail = study.attention_checks > failures_forgiven(study, study.recruiter)
    if can_fail and not study.exit_failed_attention:
        yield "People who fail the attention checks need a code of their own from Prolific."


def failures_forgiven(study: Study, service: str) -> int:
    """How many checks someone may fail, and still leave as having finished."""
    if service == Recruiter.PROLIFIC:
        return max(study.failures_allowed, services.PROLIFIC_FAILURES_TO_REJECT - 1)
    return study.failures_allowed
