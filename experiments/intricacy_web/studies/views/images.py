from functools import partial

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.db.models.functions import Greatest
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from intricacy import models
from intricacy_web.studies.access import study_view
from intricacy_web.studies.images.adding import receive_images
from intricacy_web.studies.images.editing import move_images, remove_images
from intricacy_web.studies.images.groups import set_group
from intricacy_web.studies.lifecycle.checklist import count_images
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.models import Stimulus, Study
from intricacy_web.studies.searching import containing
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.selection import ticked
from intricacy_web.studies.views.uploading import UPLOAD_LIMITS, upload_response

PER_PAGE = 48


@study_view()
def images(request: HttpRequest, study: Study) -> HttpResponse:
    practice = "practice" in request.GET
    listed = study.stimuli.filter(is_practice=practice).order_by("pk")
    if search := request.GET.get("search", "").replace("\0", "").strip()[:255]:
        listed = containing(listed, search, "name", "group")
    if request.method == "POST":
        with showing_refusals(request):
            _change(request, study, listed, practice)
            return redirect(request.get_full_path())
        if not request.POST.get("group"):  # else the page is shown again, with what was typed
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
        size_notes=() if practice else _size_notes(study),
    )


def _size_notes(study: Study) -> tuple[str, ...]:
    by_size = study.stimuli.filter(is_practice=False).order_by(Greatest("width", "height"))
    ends = [image for image in (by_size.first(), by_size.last()) if image]
    return models.size_notes([one.name for one in ends], [(one.width, one.height) for one in ends])


def _change(request: HttpRequest, study: Study, listed: QuerySet[Stimulus], practice: bool) -> None:
    action = request.POST.get("action")
    if action != "remove_all":
        listed = listed.filter(pk__in=ticked(request, "selected", "images"))
    if action == "group":
        changed = set_group(study, listed, request.POST.get("group", ""))
        messages.success(request, f"Images whose group changed: {changed:,}.")
    elif action == "move":
        messages.success(request, f"Images moved: {move_images(study, listed, not practice):,}.")
    elif action in ("remove", "remove_all"):
        messages.success(request, f"Images removed: {remove_images(study, listed):,}.")


@study_view()
@require_POST
def upload(request: HttpRequest, study: Study) -> HttpResponseBase:
    receive = partial(receive_images, study, practice="practice" in request.GET)
    return upload_response(request, receive, "studies:thumbnail")
