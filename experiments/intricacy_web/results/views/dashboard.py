from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from intricacy.report.labels import label
from intricacy_web.results import jobs, read, upgrades
from intricacy_web.results.funnel import funnel
from intricacy_web.results.models import Import
from intricacy_web.results.status import load_failures, lost_plates, status
from intricacy_web.studies.access import has_role, study_view
from intricacy_web.studies.lifecycle.states import why_closed
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.views.frame import render_study_page

IMAGES_AT_EACH_END = 8
RECENT_FITS = 10


@study_view()
@require_safe
def dashboard(request: HttpRequest, study: Study) -> HttpResponse:
    return render_study_page(request, study, "results/dashboard.html", "Dashboard", **_facts(study))


@study_view()
@require_safe
def sections(request: HttpRequest, study: Study) -> HttpResponse:
    """The dashboard without its frame, which the open page fetches to keep itself fresh."""
    frame = {"study": study, "can_edit": has_role(request.user, study, Role.EDITOR)}
    return render(request, "results/parts/sections.html", frame | _facts(study))


@study_view()
@require_POST
def retry(request: HttpRequest, study: Study) -> HttpResponse:
    if jobs.retry(study):
        messages.success(request, "The workers will try again.")
    return redirect("results:dashboard", study.pk)


@study_view()
@require_POST
def renew(request: HttpRequest, study: Study) -> HttpResponse:
    if upgrades.renew(study):
        messages.success(request, "The workers will compute new results.")
    return redirect("results:dashboard", study.pk)


@study_view()
@require_safe
def figure(request: HttpRequest, study: Study, name: str) -> HttpResponse:
    content = get_object_or_404(study.artifacts, name=name.replace("\0", "")).content
    kind = "image/svg+xml" if name.endswith(".svg") else "application/json"
    return HttpResponse(bytes(content), content_type=kind)


def _facts(study: Study) -> dict[str, Any]:
    scoring = read.scoring(study)
    ranked = study.scores.select_related("stimulus").order_by("rank")
    shown = min(IMAGES_AT_EACH_END, (scoring.images + 1) // 2)
    facts = {
        "scoring": scoring,
        "status": status(study, scoring),
        "funnel": funnel(study),
        "has_mean_scores": study.imports.filter(kind=Import.Kind.SCORES).exists(),
        "flagged": study.raters.filter(is_flagged=True, visit__in=read.retained(study)).count(),
        "load_failures": load_failures(study),
        "why_closed": why_closed(study),
        "lost_plates": lost_plates(study),
        "highest": ranked.filter(rank__lte=shown),
        "lowest": ranked.filter(rank__gt=max(shown, scoring.images - shown)),
    }
    if (scoring.reliability or {}).get("unequal_lists"):
        from intricacy.scoring import UNEQUAL_LISTS  # loads NumPy

        facts["unequal_lists"] = UNEQUAL_LISTS
    if fit := scoring.fit:
        contenders = fit.comparison["contenders"] if fit.comparison else []
        facts |= {
            "fit": fit,
            "model": label(fit.kind),
            "weights": [row | {"label": label(row["measure"])} for row in fit.weights],
            "contenders": [row | {"label": label(row["name"])} for row in contenders],
            "has_deep": any(row["name"] == Study.ModelKind.DEEP for row in contenders),
            "figures": set(fit.artifacts.values_list("name", flat=True)),
            "recent_fits": study.fits.defer("summary", "comparison").order_by("-pk")[:RECENT_FITS],
        }
    return facts
