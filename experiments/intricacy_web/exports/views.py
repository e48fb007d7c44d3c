from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_safe

from intricacy.errors import InputError
from intricacy_web.exports import downloads
from intricacy_web.exports.codebook import TABLES, is_behind
from intricacy_web.exports.columns import Options
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.views.frame import render_study_page


@study_view()
@require_safe
def index(request: HttpRequest, study: Study) -> HttpResponse:
    return render_study_page(
        request,
        study,
        "exports/index.html",
        "Exports",
        tables=TABLES.values(),
        formats=downloads.TABLE_FORMATS,
        is_behind=is_behind(study),
        kept=downloads.kept_files(study),
    )


@study_view()
@require_safe
def download(request: HttpRequest, study: Study, file: str) -> HttpResponseBase:
    options = Options(
        outside_ids=request.GET.get("outside_ids") == "true",
        previews=request.GET.get("previews") == "true",
    )
    try:
        return downloads.download(request.user, study, file, options)
    except InputError as error:
        messages.error(request, str(error))
        return redirect("exports:index", study.pk)


@study_view()
@require_safe
def kept_file(request: HttpRequest, study: Study, file_id: int) -> HttpResponse:
    return downloads.kept_file(study, file_id)
