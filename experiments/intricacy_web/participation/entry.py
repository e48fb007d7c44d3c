"""What the participant's page needs to know to let someone in, or to turn them away."""

from typing import Any

from django.http import HttpRequest

from intricacy_web.participation import exits, outside_ids
from intricacy_web.participation.admission import check_admission, check_id
from intricacy_web.participation.previews import preview_ticket
from intricacy_web.participation.refusals import RefusalError
from intricacy_web.studies.access import has_role
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.screens import Screens


def public_entry(request: HttpRequest, study: Study) -> dict[str, Any]:
    given = request.GET.get(study.id_parameter, "").strip() if study.id_parameter else ""
    outside_id = given if outside_ids.is_usable(study, given) else ""
    entry = _entry(study, outside_id)
    ticket = entry["test_ticket"] = _test_ticket(request, study)
    try:
        if ticket:
            check_id(study, outside_id)
            # On a lab's computer, a researcher may have stayed signed in.
            entry["may_be_real"] = _is_admitted(study, outside_id)
        else:
            check_admission(study, outside_id)
    except RefusalError as error:
        entry["refusal"] = error.reason.name.lower()
        entry["refusal_exit"] = exits.exit_on_refusal(study, error.reason, outside_id)._asdict()
    return entry


def preview_entry(request: HttpRequest, study: Study) -> dict[str, Any]:
    return _entry(study, "") | {"preview_ticket": preview_ticket(study, request.user)}


def _entry(study: Study, outside_id: str) -> dict[str, Any]:
    screens = Screens.of(study)
    return {
        "outside_id": outside_id,
        "refusal": None,
        "refusal_exit": None,
        "device_exit": exits.exit_for_device(study, outside_id)._asdict(),
        "preview_ticket": "",
        "test_ticket": "",
        "may_be_real": False,
        "devices": study.devices,
        "largest": screens.largest._asdict(),
        "min_scale": screens.min_scale,
    }


def _test_ticket(request: HttpRequest, study: Study) -> str:
    """A service tests a study through its public link, just as it sends participants."""
    if not study.has_service:
        return ""
    if has_role(request.user, study, Role.VIEWER):
        return preview_ticket(study, request.user, is_test_run=True)
    return preview_ticket(study, None, is_test_run=True) if study.takes_test_runs else ""


def _is_admitted(study: Study, outside_id: str) -> bool:
    try:
        check_admission(study, outside_id)
    except RefusalError:
        return False
    return True
