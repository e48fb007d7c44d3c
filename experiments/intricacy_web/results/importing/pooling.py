"""Which data may share a study: ratings on one stated scale, or else a single file."""

import numpy as np
from numpy.typing import NDArray

from intricacy.errors import InputError
from intricacy_web.results.models import Import
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.guards import discard_unrated_visits
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import SLIDER_SCALE

Scale = tuple[float, float] | None

USE_A_COPY = "Otherwise, duplicate the study and import into the copy."
TAKEN_HERE = (
    "This study is open or has participants of its own, so it takes only ratings whose scale is "
    f"stated to be 0 to 100, as the slider's is. {USE_A_COPY}"
)


def scale_of(low: float | None, high: float | None) -> tuple[float, float]:
    if low is None or high is None:
        raise InputError("A scale needs both of its ends, with the lowest below the highest.")
    return low, high


def check_scale(values: NDArray[np.float64], scale: Scale) -> None:
    if not scale:
        return
    (low, high), lowest, highest = scale, values.min(), values.max()
    is_within = low <= lowest and highest <= high
    # Answers from 1 to 7 also lie between 0 and 100.
    if not is_within or highest <= low + (high - low) / 10:
        raise InputError(
            f"The ratings run from {lowest:g} to {highest:g}, "
            f"which does not fit a scale from {low:g} to {high:g}."
        )


def check_pooling(study: Study, scale: Scale) -> None:
    """The caller holds the study. Its checklist keeps it from opening on a foreign scale later."""
    for earlier in study.imports.all():
        if earlier.state != Import.State.COMPLETE:
            raise ConflictError(f"The import of {earlier} is incomplete. Wait, or remove it.")
        if earlier.kind == Import.Kind.SCORES:
            raise ConflictError(f"This study's scores come from {earlier}. Remove it first.")
        if not scale or scale != earlier.scale:
            raise ConflictError(
                f"This study has the ratings of {earlier}. Only ratings that are imported with "
                f"the same stated scale can be pooled with them. {USE_A_COPY}"
            )
    if scale != SLIDER_SCALE:
        _check_no_participants(study)
        discard_unrated_visits(study)
        _check_no_participants(study)  # in case a first rating was being written just then


def _check_no_participants(study: Study) -> None:
    if study.state == Study.State.OPEN or lock_reason(study, spares_imports=True):
        raise ConflictError(TAKEN_HERE)
