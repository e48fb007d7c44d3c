"""Set a new fit beside the other models, in a job that the fit need not wait for."""

from django.db import transaction
from django.db.models import F, QuerySet

from intricacy import models
from intricacy_web.results import jobs, read
from intricacy_web.results.models import Artifact, Fit, Job, Scoring
from intricacy_web.results.versions import analysis_version
from intricacy_web.results.work import drawing


def _uncompared() -> QuerySet[Scoring]:
    return Scoring.objects.filter(
        fitted_revision=F("revision"),
        versions=analysis_version(),
        fit__isnull=False,
        fit__comparison__isnull=True,
    )


def _plan() -> None:
    goals = {pk: f"fit={fit}" for pk, fit in _uncompared().values_list("pk", "fit")}
    jobs.owe(COMPARING.kind, goals, jobs.Priority.COMPARE)


def _compare(job: Job) -> None:
    study = job.study
    scoring = read.scoring(study)
    still_owed = _uncompared().filter(study=study, revision=scoring.revision, fit=scoring.fit)
    fitted, (inputs, _) = read.whole_fit(study), read.model_inputs(study)
    if not fitted or not still_owed.exists():
        return
    comparison = models.compare(fitted, inputs, models.BASELINES, permutations=0)
    figure = drawing.comparison_figure(scoring, comparison)
    with transaction.atomic():
        if still_owed.select_for_update(of=["self"]).exists():
            Fit.objects.filter(pk__in=still_owed.values("fit")).update(
                comparison=comparison.to_dict()
            )
            Artifact.objects.create(study=study, fit=scoring.fit, name="models.svg", content=figure)


COMPARING = jobs.Work("comparison", _plan, _compare)
