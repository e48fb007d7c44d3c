"""The participant's one page. It holds every step's markup, and `frontend/` runs them."""

from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.db.models import Max
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from intricacy_web.participation import chart, limits
from intricacy_web.participation.codes import new_code, outside_id_hash, secret_hash
from intricacy_web.participation.presence import RECEIPT, is_expired, is_over, visits_with
from intricacy_web.participation.refusals import RefusalError
from intricacy_web.participation.starting import (
    OUTSIDE_ID,
    check_admission,
    consent_digest,
    preview_ticket,
)
from intricacy_web.studies import wording
from intricacy_web.studies.access import studies_for
from intricacy_web.studies.models import Study

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' blob:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


@login_not_required
@require_safe
@never_cache
def study_page(request: HttpRequest, code: str) -> HttpResponse:
    study = get_object_or_404(Study, code=code)
    outside_id = request.GET.get(study.id_parameter, "").strip() if study.id_parameter else ""
    refusal = None
    try:
        check_admission(study, outside_id)
    except RefusalError as error:
        refusal = error.reason.name.lower()
    if not OUTSIDE_ID.fullmatch(outside_id):
        outside_id = ""
    return _page(request, study, cookie="visit", outside_id=outside_id, refusal=refusal)


@admin.site.admin_view
@require_safe
def preview_page(request: HttpRequest, code: str) -> HttpResponse:
    study = get_object_or_404(studies_for(request.user), code=code)
    return _page(request, study, cookie="preview", preview_ticket=preview_ticket(study))


def _page(request: HttpRequest, study: Study, **entry: Any) -> HttpResponse:
    largest = study.stimuli.filter(is_practice=False).aggregate(
        width=Max("width", default=1), height=Max("height", default=1)
    )
    config = {"outside_id": "", "preview_ticket": "", "refusal": None} | entry
    config |= {
        "api": f"{study.participant_path}api/",
        "simulated": study.is_simulated,
        "id_parameter": study.id_parameter,
        # Whoever comes next has another ID, or has to sign in.
        "is_personal": bool(study.id_parameter or config["preview_ticket"]),
        "new_code": new_code(),
        "consent_digest": consent_digest(study),
        "earlier": _earlier_visit(request, study, config),
        "largest": largest,
        "min_scale": study.min_scale,
        "blank_ms": study.blank_ms,
    }
    context = {
        "study": study,
        "config": config,
        "texts": {field: wording.text(study, field) for field in wording.STANDARD},
        "consent_text": wording.consent_text(study),
        "modules": _modules(),
        "chart": chart,
        "limits": limits,
    }
    with translation.override(study.language):
        response = render(request, "participation/page.html", context)
    response["Content-Security-Policy"] = POLICY
    # The page's address may hold an outside ID.
    response["Referrer-Policy"] = "no-referrer"
    return response


@cache
def _modules() -> list[str]:
    """Named in the page, so that the browser fetches them all at once and not import by import."""
    scripts = (settings.ASSETS_DIR / "frontend").rglob("*.js")
    return [static(path.relative_to(settings.ASSETS_DIR).as_posix()) for path in sorted(scripts)]


def _earlier_visit(
    request: HttpRequest, study: Study, config: dict[str, Any]
) -> dict[str, Any] | None:
    """The visit in this browser's cookie, unless the link belongs to someone else.

    If it is not offered, only a tab that is already on it gets it back. On a device that may be
    shared the cookie is the receipt, which is no `code` until the visit is over.
    """
    code = request.COOKIES.get(config["cookie"], "")
    secret = code if RECEIPT.fullmatch(code) else secret_hash(study.code, code)
    visit = visits_with(secret).first() if secret else None
    linked = outside_id_hash(study.code, config["outside_id"])
    if not visit or linked not in ("", visit.outside_id_hash):
        return None
    if is_expired(visit):
        code = visit.secret_hash
    elif code == visit.secret_hash and not is_over(visit):
        code = ""
    # With no ID to go by, a visit that is over is taken for someone else's.
    is_offered = bool(linked) if visit.outside_id_hash else code != visit.secret_hash
    return {"code": code, "token": visit.token, "is_offered": is_offered}
