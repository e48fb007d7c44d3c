"""A study's model: its file, its test on another study, and its predictions for new images."""

from functools import partial
from typing import Any

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from intricacy import models
from intricacy.errors import InputError
from intricacy_web.reports import new_images
from intricacy_web.reports.agreement import agreement_with
from intricacy_web.reports.downloads import download, file_name, table_download
from intricacy_web.reports.transfer import paired_weights, transfer_to
from intricacy_web.results import read
from intricacy_web.results.heartbeat import worker_is_alive
from intricacy_web.studies.access import studies_for, study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.snapshot import snapshot
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.files import KEEP_PRIVATELY
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.uploading import UPLOAD_LIMITS, upload_response


@study_view()
@require_safe
def model(request: HttpRequest, study: Study) -> HttpResponse:
    scoring = read.scoring(study)
    others = list(
        studies_for(request.user)
        .exclude(pk=study.pk)
        .filter(scoring__images__gt=0)
        .order_by("name", "pk")
    )
    context: dict[str, Any] = {}
    if chosen := request.GET.get("test"):
        other = next((other for other in others if str(other.pk) == chosen), None)
        if not other:
            raise Http404("There is no such study with scores.")
        with snapshot():
            context = _beside(study, other)
    if scoring.fit and study.new_images.exists():
        context["predictions"] = new_images.predictions(study, _model(study))
    return render_study_page(
        request,
        study,
        "reports/model.html",
        "Model",
        scoring=scoring,
        fit=scoring.fit,
        is_current=read.is_current(study),
        model_file=file_name(study, "model.json"),
        others=others,
        waiting=new_images.waiting(study.new_images.all()).count(),
        job=study.jobs.filter(kind=new_images.DESCRIBING.kind).first(),
        worker_is_alive=worker_is_alive(),
        max_kept=new_images.MAX_KEPT,
        limits=UPLOAD_LIMITS,
        **context,
    )


def _beside(study: Study, other: Study) -> dict[str, Any]:
    context: dict[str, Any] = {"other": other, "other_is_current": read.is_current(other)}
    context["both_are_current"] = context["other_is_current"] and read.is_current(study)
    try:
        context["agreed"] = agreement_with(study, other)
    except InputError as error:
        context["agreement_error"] = str(error)
    if fit := read.current_fit(study):
        context["weights"] = paired_weights(fit, read.current_fit(other))
        try:
            context["transfer"] = transfer_to(study, _model(study), other)
        except InputError as error:
            context["transfer_error"] = str(error)
    return context


@study_view()
@require_safe
def model_file(request: HttpRequest, study: Study) -> HttpResponse:
    with showing_refusals(request), snapshot():
        content = _final_model(study).model_dump_json(indent=1)
        return download(study, "model.json", content, "application/json")
    return redirect("reports:model", study.pk)


@study_view()
@require_POST
def add_images(request: HttpRequest, study: Study) -> HttpResponseBase:
    receive = partial(new_images.receive_new_images, study)
    return upload_response(request, receive, "reports:thumbnail")


@study_view()
@require_POST
def remove_images(request: HttpRequest, study: Study) -> HttpResponse:
    study.new_images.all().delete()
    return redirect("reports:model", study.pk)


@study_view(cacheable=True)
@require_safe
def thumbnail(request: HttpRequest, study: Study, image_id: int) -> HttpResponse:
    image = get_object_or_404(study.new_images.only("study", "thumbnail"), pk=image_id)
    return HttpResponse(bytes(image.thumbnail), "image/jpeg", headers=KEEP_PRIVATELY)


@study_view()
@require_safe
def predictions_table(request: HttpRequest, study: Study) -> HttpResponse:
    with showing_refusals(request), snapshot():
        return _predictions_table(study, _final_model(study))
    return redirect("reports:model", study.pk)


def _predictions_table(study: Study, model: "models.Model") -> HttpResponse:
    rows = [
        (row.image.name, row.complexity, *(row.interval or (None, None)), row.remark)
        for row in new_images.predictions(study, model)
    ]
    waiting = new_images.waiting(study.new_images.order_by("pk")).values_list("name", flat=True)
    rows += [(name, None, None, None, "Not measured yet.") for name in waiting]
    return table_download(
        study, "predictions", ["image", "complexity", "low", "high", "remark"], rows
    )


def _final_model(study: Study) -> "models.Model":
    """For a file, which cannot say as the page does that the model is behind the data."""
    model = _model(study)
    read.check_current(study)
    return model


def _model(study: Study) -> "models.Model":
    if not (fit := read.whole_fit(study)):
        raise Http404("This study has no model yet.")
    return fit.model
