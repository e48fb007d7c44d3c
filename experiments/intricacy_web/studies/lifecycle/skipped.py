"""Trials that were skipped because their image was lost, and the ratings that are owed for them."""

from collections import Counter
from typing import Any

from django.apps import apps
from django.db.models import QuerySet

from intricacy_web.studies.images.reading import is_lost
from intricacy_web.studies.models import Stimulus


def skipped_trials(visits: QuerySet[Any]) -> QuerySet[Any]:
    """Main trials only. They are found through the few visits at which anything failed to load."""
    troubled = visits.filter(incidents__kind="load_failure")
    trials: QuerySet[Any] = apps.get_model("participation.Trial").objects.left_out()
    return trials.filter(visit__in=troubled, kind="main")


def owed_ratings(visits: QuerySet[Any]) -> Counter[int]:
    """By stimulus, the trials that these visits skipped and that others can make up for.

    Nothing is owed for an image that is still lost, or its study would recruit for ever.
    """
    skipped = Counter(skipped_trials(visits).values_list("stimulus", flat=True))
    images = Stimulus.objects.filter(pk__in=skipped)
    return Counter({image.pk: skipped[image.pk] for image in images if not is_lost(image)})
