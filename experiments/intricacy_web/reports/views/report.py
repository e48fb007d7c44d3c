"""The report's button, and the stored report."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.clickjacking import xframe_options_sameorigin
from django.views.decorators.http import require_http_methods, require_safe

from intricacy_web.reports import coding, reporting
from intricacy_web.reports.downloads import download
from intricacy_web.reports.models import Report, ReportRequest
from intricacy_web.results import read, upgrades
from intricacy_web.results.heartbeat import worker_is_alive
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.views.frame import render_study_page

OUT_OF_DATE = (
    '<p class="warning"><b>Out of date.</b> '
    "The study or its results have changed since this report was made.</p>"
)


# A report changes nothing in the study, so whoever may read the results may ask for one.
@study_view(write=Role.VIEWER)
@require_http_methods(["GET", "HEAD", "POST"])
def report(request: HttpRequest, study: Study) -> HttpResponse:
    has_data = study.visits.usable().exists() or study.imports.exists()
    scoring = read.scoring(study)
    results_stand = bool(upgrades.differences(scoring))
    if request.method == "POST":
        if results_stand:
            messages.error(
                request, "A new report needs this version's results. Ask for them first."
            )
        elif has_data:
            reporting.request_report(study)
        else:
            messages.error(request, "A report needs scores, and there are none yet.")
        return redirect("reports:report", study.pk)

    stored = Report.objects.filter(study=study).defer("html", "figures").first()
    criteria = list(coding.codebook_of(study).criteria.all())
    return render_study_page(
        request,
        study,
        "reports/report.html",
        "Report",
        has_data=has_data,
        scoring=scoring,
        needed=scoring.needed,
        report=stored,
        is_stale=stored and reporting.is_stale(stored),
        is_earlier=stored and reporting.is_earlier(stored),
        results_stand=results_stand,
        is_owed=ReportRequest.objects.filter(study=study).exists(),
        job=study.jobs.filter(kind=reporting.REPORTING.kind).first(),
        results_are_current=read.is_current(study),
        worker_is_alive=worker_is_alive(),
        unconfirmed=coding.unconfirmed(coding.answers_of(study), criteria).count(),
    )


@study_view()
@require_safe
@xframe_options_sameorigin
def page(request: HttpRequest, study: Study) -> HttpResponse:
    stored = get_object_or_404(Report.objects.defer("figures"), study=study)
    is_stale = reporting.is_stale(stored)
    html = stored.html.replace("<header>", f"<header>{OUT_OF_DATE}", 1) if is_stale else stored.html
    if "download" not in request.GET:
        return HttpResponse(html)
    return download(study, _name("report.html", is_stale), html, "text/html; charset=utf-8")


@study_view()
@require_safe
def figures(request: HttpRequest, study: Study) -> HttpResponse:
    stored = get_object_or_404(Report.objects.defer("html"), study=study)
    name = _name("figures.zip", reporting.is_stale(stored))
    return download(study, name, bytes(stored.figures), "application/zip")


def _name(name: str, is_stale: bool) -> str:
    return f"out-of-date-{name}" if is_stale else name
