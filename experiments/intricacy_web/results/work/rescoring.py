"""Score a study whenever its data have changed."""

import hashlib
import json
import math
from dataclasses import asdict
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import F
from django.utils import timezone

from intricacy import scoring
from intricacy_web.participation.models import Visit
from intricacy_web.results import jobs, read, upgrades
from intricacy_web.results.models import Artifact, Import, ImportedScore, Job, Rater, Score, Scoring
from intricacy_web.results.versions import analysis_version, release
from intricacy_web.results.work import drawing
from intricacy_web.results.work.refitting import drop_fit, shortfall
from intricacy_web.studies.bulk import insert_rows
from intricacy_web.studies.models import Study

SETTINGS = ("estimator", "outlier_sd", "model_kind", "seed", "max_side")
QUALITY = ("images", "agreement", "repeats", "consistency", "median_ms")

Row = dict[str, Any]


def _plan() -> None:
    version = analysis_version()
    done = Scoring.objects.filter(data_version=F("study__data_version"), versions=version)
    behind = Study.objects.exclude(pk__in=done.values("pk"))
    behind = behind.exclude(pk__in=upgrades.untouchable().values("pk"))
    goals = {pk: f"data={data} {version}" for pk, data in behind.values_list("pk", "data_version")}
    jobs.owe(RESCORING.kind, goals, jobs.Priority.SCORE, settle=True)


def _rescore(job: Job) -> None:
    # The version is read before the data, so a change in between leaves another scoring owed.
    study = job.study
    if upgrades.untouchable().filter(study=study).exists():
        return  # The job dates from before an upgrade.
    new = Scoring(
        study=study,
        data_version=study.data_version,
        versions=analysis_version(),
        release=release(),
        settings={name: getattr(study, name) for name in SETTINGS},
        scored_at=timezone.now(),
    )
    finished = study.visits.counted().filter(status=Visit.Status.FINISHED)
    everyone = read.ratings(study, finished)
    excluded = set(finished.filter(is_excluded=True).values_list("label", flat=True))
    counts = np.array([label not in excluded for label in everyone.participants], dtype=bool)
    usable = everyone.select(counts[everyone.participant])
    found = scoring.estimate(usable, study.outlier_sd, study.estimator)
    scores = found.scores

    figures = {}
    if rows := _imported_scores(study):
        new.is_imported = True
    elif rows := _rated_scores(study, scores):
        figures = _summarise(new, found)
        new.rating_range = [float(everyone.value.min()), float(everyone.value.max())]
    new.images = len(rows)
    scored = {row["stimulus_id"] for row in rows}
    images = study.stimuli.order_by("pk").values_list("pk", "name", "group")
    described = [image for image in images if image[0] in scored]
    content = rows, described, new.participants, new.ratings, new.settings
    new.digest = hashlib.sha256(repr((content, new.versions)).encode()).hexdigest()
    for rank, row in enumerate(sorted(rows, key=lambda row: -row["score"]), 1):
        row["rank"] = rank
    _store(new, rows, _raters(study, everyone, excluded, found), figures)


def _imported_scores(study: Study) -> list[Row]:
    imported = ImportedScore.objects.filter(
        source__study=study, source__state=Import.State.COMPLETE
    )
    return [dict(row) for row in imported.order_by("stimulus__name").values("stimulus_id", "score")]


def _rated_scores(study: Study, scores: scoring.Scores) -> list[Row]:
    ids = dict(study.stimuli.values_list("name", "pk"))
    rows = (_known(dict(zip(scoring.COLUMNS, row, strict=True))) for row in scores.rows())
    return [{"stimulus_id": ids[row.pop("image")], **row} for row in rows]


def _summarise(new: Scoring, found: scoring.Estimate) -> dict[str, bytes]:
    """Fill in the counts and the reliability, and return the figures."""
    scores = found.scores
    unrated = new.study.stimuli.filter(is_practice=False).count() - len(scores.images)
    per_image = np.pad(scores.count, (0, max(unrated, 0)))
    new.participants, new.ratings = scores.participants, int(per_image.sum())
    new.fewest_ratings, new.most_ratings = int(per_image.min()), int(per_image.max())
    reliability = scoring.reliability_of(found)
    new.reliability = _known(asdict(reliability)) if reliability else None
    return drawing.score_figures(new.study, per_image)


def _raters(
    study: Study, ratings: scoring.Ratings, excluded: set[str], found: scoring.Estimate
) -> list[Row]:
    left_out = found.scores.left_out
    ids = dict(study.visits.values_list("label", "pk"))
    return [
        {
            "visit_id": ids[quality.participant],
            **{name: getattr(quality, name) for name in QUALITY},
            "flags": json.dumps(quality.flags),
            "is_flagged": bool(quality.flags) or quality.participant in left_out,
            "left_out": left_out.get(quality.participant, ""),
        }
        for quality in scoring.participant_quality(ratings, excluded, estimator=found)
    ]


def _known(values: Row) -> Row:
    """With None for NaN, which neither JSON nor SQLite can hold."""
    return {
        name: None if isinstance(value, float) and not math.isfinite(value) else value
        for name, value in values.items()
    }


@transaction.atomic
def _store(new: Scoring, rows: list[Row], raters: list[Row], figures: dict[str, bytes]) -> None:
    study = new.study
    old, _ = Scoring.objects.select_for_update().get_or_create(study=study)
    if old.data_version > new.data_version:
        return
    new.revision = old.revision + (new.digest != old.digest)
    new.fitted_revision, new.fit_id, new.needed = old.fitted_revision, old.fit_id, old.needed
    new.save()
    if needed := shortfall(new, new.images):
        drop_fit(new, new.revision, needed)

    study.scores.all().delete()
    study.raters.all().delete()
    for model, table in [(Score, rows), (Rater, raters)]:
        if table:
            values = ((study.pk, *row.values()) for row in table)
            insert_rows(model, ["study_id", *table[0]], values)
    study.artifacts.filter(fit=None).delete()
    Artifact.objects.bulk_create(
        Artifact(study=study, name=name, content=content) for name, content in figures.items()
    )


RESCORING = jobs.Work("score", _plan, _rescore)
