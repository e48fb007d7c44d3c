"""Forget results, when the data that they were computed from are removed."""

from datetime import datetime

from django.apps import apps

from intricacy_web.results.models import Scoring
from intricacy_web.studies.models import Study


def forget_results(study: Study, since: datetime) -> None:
    """Delete the present results, and every fit, report and kept file made since that time.

    Call it in the transaction that stops the data from counting. Whatever a worker is computing
    meanwhile is discarded, and the data that remain are scored afresh.
    """
    study.mark_data_changed()
    old, _ = Scoring.objects.select_for_update().get_or_create(study=study)
    revision = old.revision + 1
    data_version = Study.objects.values_list("data_version", flat=True).get(pk=study.pk)
    Scoring(
        study=study, data_version=data_version, revision=revision, fitted_revision=revision
    ).save()
    for rows in (study.scores, study.raters, study.predictions, study.artifacts):
        rows.all().delete()
    study.fits.filter(created_at__gte=since).delete()
    # The reports app is above this one. Without its request, a report under way is not stored.
    apps.get_model("reports.ReportRequest").objects.filter(study=study).delete()
    apps.get_model("reports.Report").objects.filter(study=study, made_at__gte=since).delete()
    study.kept_files.filter(made_at__gte=since).delete()
