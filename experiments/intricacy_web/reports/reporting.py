"""Asking for a report, making it on a worker, and telling whether it is still current."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from django.db import transaction

from intricacy_web.celery import wake_workers
from intricacy_web.reports.coding import codebook_of
from intricacy_web.reports.downloads import zipped
from intricacy_web.reports.models import Report, ReportRequest
from intricacy_web.results import jobs, read, upgrades
from intricacy_web.results.funnel import funnel
from intricacy_web.results.models import Job, KeptFile
from intricacy_web.results.versions import analysis_version, release
from intricacy_web.studies.models import Study

if TYPE_CHECKING:
    from intricacy import report


@transaction.atomic
def request_report(study: Study) -> None:
    ReportRequest.objects.get_or_create(study=study)
    study.jobs.filter(kind=REPORTING.kind, has_failed=True).delete()
    wake_workers()


def state_of(study: Study) -> dict[str, Any]:
    """Whatever a report is made from changes this."""
    name, data_version = Study.objects.values_list("name", "data_version").get(pk=study.pk)
    scoring = read.scoring(study)
    return {
        "name": name,
        "data": data_version,
        "results": [scoring.revision, scoring.fit_id, scoring.versions],
        "codes": codebook_of(study).revision,
        "participants": asdict(funnel(study)),
    }


def is_stale(stored: Report) -> bool:
    then, now = stored.made_from, state_of(stored.study)
    # A count that an earlier release did not take is no change in the study.
    now["participants"] = {name: now["participants"].get(name) for name in then["participants"]}
    return bool(then != now)


def is_earlier(stored: Report) -> bool:
    """Whether this release might write it differently."""
    return bool(
        stored.release != release() or analysis_version() not in stored.made_from["results"]
    )


def _is_ready(study: Study) -> bool:
    """This release's report on an earlier one's results would describe neither."""
    return read.is_current(study) and not upgrades.differences(read.scoring(study))


def _plan() -> None:
    requests = ReportRequest.objects.select_related("study")
    goals = {
        request.study_id: f"request={request.pk} data={request.study.data_version}"
        for request in requests
        if _is_ready(request.study)
    }
    jobs.owe(REPORTING.kind, goals, jobs.Priority.COMPARE)


def _make(job: Job) -> None:
    """If the data change under the reading, the request stays, and is planned again."""
    from intricacy import models, report
    from intricacy_web.reports.gathering import gather

    study = Study.objects.get(pk=job.study_id)
    request = ReportRequest.objects.filter(study=study).first()
    state = state_of(study)
    if not request or state["data"] != study.data_version or not _is_ready(study):
        return
    findings, fit, (inputs, _) = gather(study), read.whole_fit(study), read.model_inputs(study)
    visits = list(study.visits.usable().values_list("pk", flat=True))
    if any(state_of(study)[part] != state[part] for part in ("data", "results")):
        return
    if fit:
        modelled = report.Modelled(fit, inputs, models.compare(fit, inputs))
        findings = replace(findings, modelled=modelled)
    _store(request, state, visits, report.render(findings))


@transaction.atomic
def _store(
    request: ReportRequest, state: dict[str, Any], visits: list[int], made: "report.Report"
) -> None:
    if not upgrades.nobody_withdrew(request.study_id, visits):
        return
    if not ReportRequest.objects.filter(pk=request.pk).delete()[0]:
        return  # Another worker got there first, or the data were removed.
    keep_report(request.study_id)
    Report.objects.filter(study=request.study_id).only("pk").delete()
    stored = Report.objects.create(
        study_id=request.study_id,
        made_from=state,
        release=release(),
        html=made.html,
        figures=zipped(made.figures),
    )
    stored.visits.add(*visits)


def keep_report(study_id: int) -> None:
    """Copy a report that an earlier release made. The caller has asked `nobody_withdrew`."""
    stored = Report.objects.filter(study=study_id).defer("html", "figures").first()
    if not stored or not is_earlier(stored):
        return
    visits = list(stored.visits.values_list("pk", flat=True))
    files = {"report.html": stored.html.encode(), "report-figures.zip": bytes(stored.figures)}
    made = {"study_id": study_id, "release": stored.release, "made_at": stored.made_at}
    for name, content in files.items():
        upgrades.keep(KeptFile(name=name, content=content, **made), visits)


REPORTING = jobs.Work("report", _plan, _make)
