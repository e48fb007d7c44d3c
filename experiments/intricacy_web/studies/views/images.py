import json
from collections.abc import Iterator
from typing import Any

from django.contrib import messages
from django.core.files import File
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.access import study_view
from intricacy_web.studies.images.adding import receive_images
from intricacy_web.studies.images.editing import move_images, remove_images
from intricacy_web.studies.lifecycle.checklist import count_images
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.models import Stimulus, Study
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.selection import ticked

PER_PAGE = 48
UPLOAD_LIMITS = {
    "file_mb": limits.MAX_FILE_BYTES // limits.MB,
    "request_mb": limits.MAX_REQUEST_BYTES // limits.MB,
    "zip_files": limits.MAX_ZIP_FILES,
    "zip_mb": limits.MAX_ZIP_BYTES // limits.MB,
}


@study_view()
def images(request: HttpRequest, study: Study) -> HttpResponse:
    practice = "practice" in request.GET
    listed = study.stimuli.filter(is_practice=practice).order_by("pk")
    if search := request.GET.get("search", "").replace("\0", "").strip()[:255]:
        listed = listed.filter(name__icontains=search)
    if request.method == "POST":
        with showing_refusals(request):
            _change(request, study, listed, practice)
        return redirect(request.get_full_path())
    return render_study_page(
        request,
        study,
        "studies/images.html",
        "Images",
        page=Paginator(listed, PER_PAGE).get_page(request.GET.get("page")),
        practice=practice,
        search=search,
        counts=count_images(study),
        locked=lock_reason(study, spares_imports=practice),
        can_move=not study.imports.exists(),
        limits=UPLOAD_LIMITS,
    )


def _change(request: HttpRequest, study: Study, listed: QuerySet[Stimulus], practice: bool) -> None:
    action = request.POST.get("action")
    if action != "remove_all":
        listed = listed.filter(pk__in=ticked(request, "selected", "images"))
    if action == "move":
        messages.success(request, f"Images moved: {move_images(study, listed, not practice):,}.")
    elif action in ("remove", "remove_all"):
        messages.success(request, f"Images removed: {remove_images(study, listed):,}.")


@study_view()
@require_POST
def upload(request: HttpRequest, study: Study) -> HttpResponseBase:
    """Reply with a line of JSON for each batch, so that even one large ZIP shows progress."""
    # Django drops the folders from a file's name, so the page sends each whole path beside it.
    paths = iter(request.POST.getlist("paths"))
    files = [File(file, next(paths, file.name)) for file in request.FILES.getlist("files")]
    lines = (json.dumps(part) + "\n" for part in _progress(study, files, "practice" in request.GET))
    return StreamingHttpResponse(lines, content_type="application/x-ndjson")


def _progress(study: Study, files: list[File[Any]], practice: bool) -> Iterator[dict[str, Any]]:
    try:
        for part in receive_images(study, files, practice):
            thumbnails = [
                reverse("studies:thumbnail", args=[study.pk, stimulus.pk])
                for stimulus in part.added
            ]
            yield {"added": thumbnails, "refused": part.refused, "remaining": part.remaining}
    except InputError as error:
        yield {"added": [], "refused": [(file.name, str(error)) for file in files], "remaining": 0}
