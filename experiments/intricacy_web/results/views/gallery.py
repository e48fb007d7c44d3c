from collections.abc import Sequence
from typing import Any, cast

from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.views.decorators.http import require_safe

from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy_web.participation.models import Trial, Visit
from intricacy_web.results import read
from intricacy_web.results.histogram import histogram
from intricacy_web.results.jobs import OutageError
from intricacy_web.results.models import Scoring
from intricacy_web.results.versions import is_measured
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import SLIDER_SCALE
from intricacy_web.studies.views.files import KEEP_PRIVATELY
from intricacy_web.studies.views.frame import render_study_page

IMAGES_PER_PAGE = 48
RATINGS_PER_PAGE = 50
MAP_SIDE = 1024
# Maps of more pixels take over a second of the server's time, so they wait for a click.
QUICK_MAP_PIXELS = 2_000_000
MAPS = {"edges": "Edges", "regions": "Regions", "clutter": "Clutter (Feature Congestion)"}


@study_view()
@require_safe
def gallery(request: HttpRequest, study: Study) -> HttpResponse:
    order = request.GET.get("order")
    scoring = read.scoring(study)
    unscored = study.stimuli.filter(is_practice=False, scored=None).order_by("name")
    context: dict[str, Any] = {"scoring": scoring, "is_current": read.is_current(study)}
    context["unscored"] = study.stimuli.filter(is_practice=False).count() - scoring.images
    if order == "unscored" or not scoring.images:
        context["order"] = "unscored"
        page = Paginator(unscored, IMAGES_PER_PAGE).get_page(request.GET.get("page"))
        context["images"] = [(stimulus, None) for stimulus in page]
        context["page"] = page
    else:
        # Paging by rank, not by offset, makes the last page as quick as the first.
        context["order"] = "lowest" if order == "lowest" else "highest"
        ranks = range(1, scoring.images + 1)[:: -1 if order == "lowest" else 1]
        context["page"] = Paginator(ranks, IMAGES_PER_PAGE).get_page(request.GET.get("page"))
        scores = study.scores.filter(rank__in=list(context["page"])).select_related("stimulus")
        scores = scores.order_by("-rank" if order == "lowest" else "rank")
        context["images"] = [(score.stimulus, score) for score in scores]
    return render_study_page(request, study, "results/gallery.html", "Gallery", **context)


@study_view()
@require_safe
def image(request: HttpRequest, study: Study, stimulus_id: int) -> HttpResponse:
    if not (row := read.image_rows(study).filter(pk=stimulus_id).first()):
        raise Http404
    finished = study.visits.counted().filter(status=Visit.Status.FINISHED, pk=OuterRef("visit"))
    trials = Trial.objects.filter(
        Exists(finished), stimulus=stimulus_id, kind=Trial.Kind.MAIN, rating__isnull=False
    )
    listed = trials.order_by("visit").values(
        "rating",
        "response_ms",
        "visit",
        "visit__label",
        "visit__is_excluded",
        "visit__rater__left_out",
    )
    counts = Exists(read.retained(study).filter(pk=OuterRef("visit")))
    counted = trials.filter(counts).values_list("rating", flat=True)
    scoring = read.scoring(study)
    rank = row["rank"]
    beside = study.scores.filter(rank__in=[rank - 1, rank + 1] if rank else [])
    neighbours = dict(beside.values_list("rank", "pk"))
    values = row["measures"] or {}
    return render_study_page(
        request,
        study,
        "results/image.html",
        row["name"],
        image=row,
        scoring=scoring,
        is_current=read.is_current(study),
        higher=rank and neighbours.get(rank - 1),
        lower=rank and neighbours.get(rank + 1),
        measures=[(MEASURES[name], values[name]) for name in MEASURES if name in values],
        maps=MAPS.values(),
        maps_are_quick=row["width"] * row["height"] <= QUICK_MAP_PIXELS,
        problem=study.jobs.filter(stimulus=stimulus_id).exclude(error="").first(),
        histogram=histogram(cast("list[float]", list(counted)), _scale(study, scoring)),
        page=Paginator(listed, RATINGS_PER_PAGE).get_page(request.GET.get("page")),
    )


@study_view(cacheable=True)
@require_safe
def maps(request: HttpRequest, study: Study, stimulus_id: int) -> HttpResponse:
    """The maps side by side. Few are ever looked at, so they are drawn when asked for."""
    import numpy as np
    from PIL import Image

    from intricacy import measures
    from intricacy.images import AS_LOADED, encode_png
    from intricacy_web.results.pixels import stored_pixels

    # An image that a worker could not measure might take the web server down as well.
    stimulus = get_object_or_404(study.stimuli.filter(is_measured()), pk=stimulus_id)
    try:
        drawn = measures.maps(measures.Picture(stored_pixels(stimulus), 0, reading=AS_LOADED))
    except (OutageError, InputError) as error:
        return HttpResponse(str(error), content_type="text/plain", status=503)
    reduced = [Image.fromarray(drawn[name]) for name in MAPS]
    for image in reduced:
        image.thumbnail((MAP_SIDE, MAP_SIDE))
    png = encode_png(np.hstack([np.asarray(image) for image in reduced]))
    return HttpResponse(png, content_type="image/png", headers=KEEP_PRIVATELY)


def _scale(study: Study, scoring: Scoring) -> Sequence[float] | None:
    """Where an import stated none, the range of all the study's ratings stands in for it."""
    source = study.imports.first()
    return (source.scale or scoring.rating_range) if source else SLIDER_SCALE
