"""A study's design is fixed once it has ratings, and while people are on their way to give some.

Visits and imports belong to apps above this one, so they are reached without importing them.
"""

from datetime import timedelta
from typing import Any

from django.apps import apps
from django.db.models import Exists, OuterRef, QuerySet
from django.template.defaultfilters import pluralize
from django.utils import timezone

from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import DESIGN_SETTINGS, IMPORT_SETTINGS

RATED = (
    "This study has ratings, so its images and whatever gives the ratings their meaning are "
    "locked. Duplicate the study to change them."
)
IMPORTED = (
    "This study has imported data, so the images to rate, their size and the question are locked. "
    "To change them, remove the import or duplicate the study."
)


def hold(study: Study) -> None:
    """Make other writers wait until this transaction ends, and bring `study` up to date."""
    study.refresh_from_db(from_queryset=Study.objects.select_for_update(no_key=True))


def hold_visits(visits: QuerySet[Any]) -> None:
    """Wait for any rating that is being written to them, and let no other be written."""
    held = list(visits.select_for_update().values_list("pk", flat=True))
    list(all_trials().filter(visit__in=held, rating=None).select_for_update().values_list("pk"))


def ratings_of(study: Study) -> QuerySet[Any]:
    """Every rating but those of previews, whether or not it enters the scores."""
    return _rated_trials().filter(visit__in=study.visits.counted())


def has_ratings(study: Study) -> bool:
    """Imported mean scores count too."""
    return ratings_of(study).exists() or study.imports.exists()


def lock_reason(study: Study, spares_imports: bool = False) -> str:
    """Why the design cannot change now. Empty if it can.

    `spares_imports` is for what concerns only those who take part here, such as practice images.
    """
    if _rated_trials().filter(visit__in=study.visits.filter(kind="participant")).exists():
        return RATED
    resumable_since = timezone.now() - timedelta(hours=study.resume_hours)
    if count := unrated_visits(study).filter(last_seen_at__gte=resumable_since).count():
        return (
            f"{count} {pluralize(count, 'person has,people have')} started and may still rate, "
            "so the images and the procedure are locked. To change them, pause the study and end "
            "these visits on the Setup page."
        )
    return IMPORTED if not spares_imports and study.imports.exists() else ""


def locked_settings(reason: str) -> list[str]:
    """Those that cannot change at all. The smallest display scale can always be lowered."""
    fixed = [name for name in DESIGN_SETTINGS if name != "min_scale"]
    return {"": [], IMPORTED: IMPORT_SETTINGS}.get(reason, fixed)


def check_unlocked(study: Study, spares_imports: bool = False) -> None:
    if reason := lock_reason(study, spares_imports):
        raise ConflictError(reason)


def unrated_visits(study: Study) -> QuerySet[Any]:
    """Those who have consented, and have neither rated nor ended."""
    rated = _rated_trials().filter(visit=OuterRef("pk"))
    return study.visits.filter(~Exists(rated), kind="participant", status="under_way")


def discard_visits(visits: QuerySet[Any]) -> None:
    """Trials protect their visit, so that no deletion reaches a rating except through here."""
    # Listed first: the query may select the visits by the very trials that go.
    doomed = list(visits.values_list("pk", flat=True))
    all_trials().filter(visit__in=doomed).delete()
    visits.model.objects.filter(pk__in=doomed).delete()


def all_trials() -> QuerySet[Any]:
    return QuerySet(apps.get_model("participation.Trial"))


def _rated_trials() -> QuerySet[Any]:
    return all_trials().filter(rating__isnull=False)
