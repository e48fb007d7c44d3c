"""The participant's one page. It holds every step's markup, and `frontend/` runs them."""

from functools import cache
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.templatetags.static import static
from django.utils import translation
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from intricacy_web.participation import chart, limits
from intricacy_web.participation.codes import new_code
from intricacy_web.participation.entry import preview_entry, public_entry
from intricacy_web.participation.returning import earlier_visit
from intricacy_web.participation.starting import consent_digest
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
    return _page(request, study, "visit", public_entry(request, study))


@admin.site.admin_view
@require_safe
def preview_page(request: HttpRequest, code: str) -> HttpResponse:
    study = get_object_or_404(studies_for(request.user), code=code)
    return _page(request, study, "preview", preview_entry(request, study))


def _page(request: HttpRequest, study: Study, cookie: str, entry: dict[str, Any]) -> HttpResponse:
    earlier = earlier_visit(study, request.COOKIES.get(cookie, ""), entry["outside_id"])
    config = entry | {
        "cookie": cookie,
        "api": f"{study.participant_path}api/",
        "simulated": study.is_simulated,
        "id_parameter": study.id_parameter,
        # Whoever comes next has another ID, or has to sign in.
        "is_personal": bool(study.id_parameter or entry["preview_ticket"]),
        "new_code": new_code(),
        "consent_digest": consent_digest(study),
        "earlier": earlier._asdict() if earlier else None,
        "blank_ms": study.blank_ms,
    }
    context = {
        "study": study,
        "config": config,
        "earlier": earlier,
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
    response["X-DNS-Prefetch-Control"] = "off"  # of an exit's host
    return response


@cache
def _modules() -> list[str]:
    """Named in the page, so that the browser fetches them all at once and not import by import."""
    scripts = (settings.ASSETS_DIR / "frontend").rglob("*.js")
    return [static(path.relative_to(settings.ASSETS_DIR).as_posix()) for path in sorted(scripts)]
