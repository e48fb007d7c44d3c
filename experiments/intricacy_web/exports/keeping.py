"""After an upgrade, put copies of a study's results aside before any worker replaces them."""

import json
from collections.abc import Iterator
from datetime import datetime, timedelta

from django.db import transaction

from intricacy_web.exports import codebook, metadata
from intricacy_web.exports.columns import Options
from intricacy_web.participation.models import Visit
from intricacy_web.reports.downloads import zipped
from intricacy_web.reports.reporting import keep_report
from intricacy_web.results import jobs, read, upgrades
from intricacy_web.results.models import Job, KeptFile, Scoring
from intricacy_web.studies.snapshot import snapshot

# A withdrawal is dated as it begins, which may be a little before a scoring that did not see it.
WITHDRAWAL_LAG = timedelta(minutes=1)


def _plan() -> None:
    unkept = upgrades.outdated().filter(is_kept=False)
    jobs.owe(KEEPING.kind, dict(unkept.values_list("pk", "versions")), jobs.Priority.SCORE)


def _keep(job: Job) -> None:
    unkept = upgrades.outdated().filter(study=job.study_id, is_kept=False)
    with snapshot():
        scoring = unkept.select_related("study", "fit").first()
        if not (scoring and scoring.scored_at):
            return
        summaries = list(_summaries(scoring, scoring.scored_at))
        visits = _scored_visits(scoring, scoring.scored_at)
        details = [] if visits is None else list(_details(scoring, scoring.scored_at))
    with transaction.atomic():
        if not upgrades.nobody_withdrew(job.study_id, visits or []):
            return  # It is planned again.
        if not unkept.select_for_update().exists():
            return
        for file in summaries:
            upgrades.keep(file, [])
        for file in details:
            upgrades.keep(file, visits or [])
        keep_report(job.study_id)
        unkept.update(is_kept=True)


def _summaries(scoring: Scoring, scored_at: datetime) -> Iterator[KeptFile]:
    """Weights and summary statistics, from which nobody's ratings can be worked out."""
    yield _file(scoring, "summary.json", scored_at, metadata.summary(scoring))
    if fit := scoring.fit:
        # As it was stored: this release's reader might add to it.
        model = json.loads(bytes(fit.artifacts.get(name=read.WHOLE_FIT).content))["model"]
        file = _file(scoring, "model.json", fit.created_at, metadata.as_json(model))
        file.release = fit.release
        yield file


def _details(scoring: Scoring, scored_at: datetime) -> Iterator[KeptFile]:
    """Each image's score. Beside the scores without someone, these would give their ratings."""
    from intricacy.tables import excel_csv_chunks

    table = excel_csv_chunks(*codebook.contents(scoring.study, "images", Options()))
    yield _file(scoring, "images.csv", scored_at, b"".join(table))
    figures = scoring.study.artifacts.filter(name__endswith=".svg").values_list("name", "content")
    if drawn := {name: bytes(content) for name, content in figures}:
        yield _file(scoring, "dashboard-figures.zip", scored_at, zipped(drawn))


def _scored_visits(scoring: Scoring, scored_at: datetime) -> list[int] | None:
    """Those whose ratings the scores may hold, or None if one of them may have withdrawn."""
    study = scoring.study
    if scoring.is_scored_at(study.data_version):
        return list(read.retained(study).values_list("pk", flat=True))
    withdrawn = study.visits.counted().filter(status=Visit.Status.WITHDRAWN)
    if withdrawn.filter(ended_at__gte=scored_at - WITHDRAWAL_LAG).exists():
        return None
    return list(study.raters.values_list("visit", flat=True))


def _file(scoring: Scoring, name: str, made_at: datetime, content: bytes) -> KeptFile:
    return KeptFile(
        study=scoring.study, name=name, release=scoring.release, made_at=made_at, content=content
    )


KEEPING = jobs.Work("keep", _plan, _keep)
