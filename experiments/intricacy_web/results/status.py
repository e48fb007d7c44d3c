"""How far the workers have followed a study's data, and what holds them up."""

from collections import Counter
from dataclasses import dataclass

from django.core.files.storage import default_storage
from django.db.models import Count, Q

from intricacy_web.participation.models import Incident, Visit
from intricacy_web.results import read, upgrades
from intricacy_web.results.heartbeat import worker_is_alive
from intricacy_web.results.models import Job, Scoring
from intricacy_web.studies.images.reading import storage_works
from intricacy_web.studies.lifecycle.skipped import skipped_trials
from intricacy_web.studies.models import Study

LISTED = 10


@dataclass(frozen=True)
class Status:
    is_current: bool  # the scores and the fit follow from the data as they are
    is_busy: bool  # any work is left, measuring and comparing included
    worker_is_alive: bool
    images_to_measure: int
    images_to_embed: int
    problem_count: int
    problems: list[Job]  # the first few jobs that failed, or are being tried again


@dataclass(frozen=True)
class LoadFailures:
    image_id: int | None
    image: str | None
    participants: int
    skipped: int  # those of them who went on without rating it


def status(study: Study, scoring: Scoring) -> Status:
    groups = study.jobs.values_list("kind").annotate(
        waiting=Count("pk", filter=Q(has_failed=False)), troubled=Count("pk", filter=~Q(error=""))
    )
    waiting = {kind: count for kind, count, _ in groups if count}
    problem_count = sum(count for _, _, count in groups)
    problems = study.jobs.exclude(error="").select_related("stimulus").order_by("priority", "pk")
    is_scored = scoring.is_scored_at(study.data_version) and not upgrades.is_owed(scoring)
    return Status(
        is_current=read.is_current(study),
        is_busy=bool(waiting) or not (is_scored and (scoring.is_fitted or problem_count)),
        worker_is_alive=worker_is_alive(),
        images_to_measure=waiting.get("measure", 0),
        images_to_embed=waiting.get("embed", 0),
        problem_count=problem_count,
        problems=list(problems[:LISTED]) if problem_count else [],
    )


def load_failures(study: Study) -> list[LoadFailures]:
    """The images that were skipped, or else failed to load, for the most participants."""
    rows = (
        Incident.objects.filter(kind=Incident.Kind.LOAD_FAILURE, visit__study=study)
        .exclude(visit__kind=Visit.Kind.PREVIEW)
        .values_list("stimulus", "stimulus__name")
        .annotate(participants=Count("visit", distinct=True))
        .order_by("-participants", "stimulus")
    )
    skipped = Counter(skipped_trials(study.visits.counted()).values_list("stimulus", flat=True))
    worst = sorted(rows, key=lambda row: -skipped[row[0]])[:LISTED]
    return [LoadFailures(pk, name, people, skipped[pk]) for pk, name, people in worst]


def lost_plates(study: Study) -> int:
    """The storage is asked only while someone has yet to get past the plates."""
    waiting = study.visits.filter(step=Visit.Step.SCREENING)
    if study.screening != Study.Screening.UPLOADED or not waiting.exists() or not storage_works():
        return 0
    names = study.plates.values_list("image", flat=True)
    return sum(not default_storage.exists(name) for name in names)
