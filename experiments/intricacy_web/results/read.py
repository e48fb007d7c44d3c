"""A study's data and results, in the library's terms, for whatever shows or exports them.

The library is imported inside the functions, to keep it off the server's start.
"""

import json
from itertools import islice
from typing import TYPE_CHECKING, Any

from django.db.models import Exists, F, OuterRef, QuerySet

from intricacy import models
from intricacy_web.participation.models import Trial, Visit
from intricacy_web.results import upgrades
from intricacy_web.results.funnel import IS_LEFT_OUT, has_left
from intricacy_web.results.models import Artifact, Fit, Score, Scoring
from intricacy_web.results.versions import is_embedded, is_measured
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.models import Stimulus, Study

if TYPE_CHECKING:
    from intricacy.scoring import Ratings

WHOLE_FIT = "fit.json"
ROWS_AT_ONCE = 20_000
IMAGE_RESULTS = {
    **{
        field.name: f"scored__{field.name}" for field in Score._meta.fields if not field.is_relation
    },
    "prediction": "predicted__fitted",
    "cv_prediction": "predicted__cross_validated",
    "measures": "measurement__values",
}


def retained(study: Study) -> QuerySet[Visit]:
    """Those who count, on every page and in every file: usable, and not left out by the scoring.

    Someone who has just finished counts until the workers find that they cannot be scored.
    """
    return study.visits.usable().exclude(IS_LEFT_OUT)


def ratings(study: Study, visits: QuerySet[Visit] | None = None) -> "Ratings":
    """The usable ratings, or those of `visits`, with repeated showings after the first."""
    import numpy as np

    from intricacy.scoring import Ratings

    chosen = study.visits.usable() if visits is None else visits
    rows = (
        Trial.objects.filter(visit__in=chosen, kind__in=[Trial.Kind.MAIN, Trial.Kind.REPEAT])
        .exclude(rating=None)
        .order_by("visit", "position")
        .values_list("visit", "stimulus", "rating", "response_ms")
        .iterator(ROWS_AT_ONCE)
    )
    blocks = [np.empty((0, 4))]
    while block := list(islice(rows, ROWS_AT_ONCE)):
        blocks.append(np.array(block, dtype=np.float64))
    return Ratings.from_ids(
        *np.concatenate(blocks).T,
        participants=dict(study.visits.values_list("pk", "label")),
        images=dict(study.stimuli.values_list("pk", "name")),
    )


def scoring(study: Study) -> Scoring:
    """The counts and reliability behind the stored scores. Blank before the first scoring."""
    stored = Scoring.objects.filter(study=study).select_related("fit").first()
    return stored or Scoring(study=study)


def current_fit(study: Study) -> Fit | None:
    """The latest fit, unless the data have since become too few for one."""
    return scoring(study).fit


def whole_fit(study: Study) -> "models.Fit | None":
    """The current fit as the library made it, with its model and its per-image arrays."""
    stored = Artifact.objects.filter(study=study, name=WHOLE_FIT).first()
    return models.Fit.from_dict(json.loads(bytes(stored.content))) if stored else None


def is_current(study: Study) -> bool:
    """Whether the stored scores and fit follow from the data, and no worker will replace them."""
    stored = Scoring.objects.filter(study=study).select_related("study").first()
    if not (stored and stored.is_scored_at(stored.study.data_version) and stored.is_fitted):
        return False
    if upgrades.is_owed(stored):
        return False
    # A fit goes ahead without an image that is out of reach, but is not the last word.
    return not study.jobs.filter(has_failed=False, stimulus__scored__isnull=False).exists()


def check_current(study: Study) -> None:
    if not is_current(study):
        raise ConflictError("The results are behind the data. The dashboard shows why.")


def image_rows(study: Study) -> QuerySet[Stimulus, dict[str, Any]]:
    """A row per image that is not for practice, with None for whatever is not computed.

    The keys are id, name, group, width, height, and those of IMAGE_RESULTS; `measures` is a dict.
    """
    return (
        study.stimuli.filter(is_practice=False)
        .order_by("pk")
        .values("id", "name", "group", "width", "height")
        .annotate(**{name: F(path) for name, path in IMAGE_RESULTS.items()})
    )


def participants(study: Study) -> QuerySet[Visit]:
    """Newest first, each with `has_left`, `included` and, once scored, `rater`.

    The screened-out are only counted: a place in this order would tell who failed the plates.
    """
    visits = study.visits.counted().exclude(status=Visit.Status.SCREENED_OUT)
    visits = visits.select_related("rater")
    included = Exists(retained(study).filter(pk=OuterRef("pk")))
    return visits.annotate(has_left=has_left(study), included=included).order_by("-pk")


def model_inputs(study: Study) -> tuple["models.Inputs", list[float]]:
    """The images that are both scored and measured, in order of name, and their scores.

    They come with embeddings if all have one. For the deep model, those that lack one are left out.
    """
    import numpy as np

    kind = scoring(study).settings.get("model_kind")
    images = study.stimuli.filter(is_measured(), scored__isnull=False)
    embedded = images.filter(is_embedded())
    columns = [
        *("name", "scored__score", "group", "width", "height"),
        *("measurement__values", "measurement__fingerprint"),
    ]
    enough = 1 if kind == Study.ModelKind.DEEP else max(images.count(), 1)
    if is_deep := embedded.count() >= enough:
        images, columns = embedded, [*columns, "embedding__vector"]
    rows = sorted(images.values_list(*columns))
    names, scores, groups, widths, heights, measures, fingerprints = (
        [row[index] for row in rows] for index in range(7)
    )
    embeddings = [np.frombuffer(row[-1], "<f4") for row in rows] if is_deep else None
    sizes = list(zip(widths, heights, strict=True))
    inputs = models.Inputs.from_rows(
        names, measures, embeddings, fingerprints, study.max_side, groups=groups, sizes=sizes
    )
    return inputs, scores
