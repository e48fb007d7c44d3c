import json
from contextlib import suppress
from http import HTTPStatus
from typing import Any, cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.files.base import ContentFile, File
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.views.frame import render_study_page


@study_view()
def imports(request: HttpRequest, study: Study) -> HttpResponse:
    """The files stay in the browser, which sends them anew for each look and for the import."""
    if request.method != "POST":
        return render_study_page(
            request,
            study,
            "results/import.html",
            "Import",
            imports=study.imports.select_related("by").order_by("-pk"),
            suffixes=",".join(_suffixes()),
        )
    from intricacy_web.results import importing  # loads NumPy
    from intricacy_web.results.importing.controls import Controls

    controls, by = Controls(request.POST), cast(User, request.user)
    review = problem = None
    try:
        files, answers = _files(request), request.FILES.get("answers")
        upload = importing.Upload(files, controls.description(), answers=answers)
        if request.POST.get("action") == "import":
            with suppress(InputError):  # The review below says why.
                source = importing.import_files(study, upload, by)
                messages.success(
                    request, f"Imported {source.values:,} {source.kind} from {source}."
                )
                return HttpResponse(status=HTTPStatus.CREATED)
        review = importing.review(study, upload, by)
        problem = review.problem
    except InputError as error:
        problem = error
    controls.offer(review.reading if review else None, problem)
    context = {"controls": controls, "review": review}
    return render(request, "results/parts/import_review.html", context)


def _files(request: HttpRequest) -> list["File[Any]"]:
    """The page joins its files into one, since a folder may have more than a request can hold."""
    from intricacy_web.results.importing.admission import check_size

    if not (joined := request.FILES.get("file")):
        raise InputError("Choose a file first.")
    check_size([joined])
    try:
        parts = json.loads(request.POST.get("parts", "null")) or [(joined.name, joined.size)]
        return [ContentFile(joined.read(size), str(name)) for name, size in parts]
    except (TypeError, ValueError):
        raise InputError("The files did not arrive whole. Choose them again.") from None


def _suffixes() -> list[str]:
    from intricacy.tables.formats import SUFFIXES  # loads NumPy

    return [*SUFFIXES, ".txt"]


@study_view()
@require_POST
def remove(request: HttpRequest, study: Study, import_id: int) -> HttpResponse:
    from intricacy_web.results.importing import remove_import  # loads NumPy

    source = get_object_or_404(study.imports, pk=import_id)
    remove_import(source)
    messages.success(request, f"Removed what was imported from {source}.")
    return redirect("results:import", study.pk)
