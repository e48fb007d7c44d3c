"""A study's findings, from the database. Only a worker imports this."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
from django.db.models import Count, Max, Min, QuerySet
from django.utils import timezone

from intricacy.criteria import tally
from intricacy.errors import InputError
from intricacy.images import Pixels
from intricacy.report import Demographics, Findings, Flow, Procedure, Rated
from intricacy_web.participation.models import Answer, Trial, Visit
from intricacy_web.participation.screening import plates_of
from intricacy_web.reports import coding
from intricacy_web.results import read
from intricacy_web.results.funnel import funnel
from intricacy_web.results.pixels import stored_pixels
from intricacy_web.studies import wording
from intricacy_web.studies.images.reading import LostFileError
from intricacy_web.studies.lifecycle.skipped import skipped_trials
from intricacy_web.studies.models import Stimulus, Study

NAMED_RECRUITERS = (Study.Recruiter.PROLIFIC, Study.Recruiter.SONA)


def gather(study: Study) -> Findings:
    """All but the models, which take long to compare."""
    scoring = read.scoring(study)
    images = study.stimuli.filter(is_practice=False)
    scores = dict(study.scores.values_list("stimulus__name", "score"))
    if not scores:
        raise InputError("No image has a score yet.")
    findings = Findings(
        title=study.name,
        scores=scores,
        is_simulated=study.is_simulated,
        why_no_model=scoring.needed,
        picture_of=lambda name: _picture(images.get(name=name)),
        pictured=frozenset(scores),
        notes=_notes(study, unscored=images.count() - len(scores)),
    )
    if scoring.is_imported:
        return findings

    rated = Rated.of(read.ratings(study), study.outlier_sd, study.estimator)
    retained = read.retained(study)
    criteria = list(coding.codebook_of(study).criteria.all())
    codings = coding.code_answers(coding.answers_of(study), criteria)
    return replace(
        findings,
        rated=rated,
        flow=_flow(study),
        demographics=Demographics.of(retained.values_list("age", "gender")),
        procedure=_procedure(study, retained.filter(kind=Visit.Kind.PARTICIPANT)),
        tally=tally(codings.values(), coding.as_rules(criteria)),
    )


def _picture(stimulus: Stimulus) -> Pixels:
    """A lost file leaves a blank in the figure of the stimuli. Its score is as good as any."""
    try:
        return stored_pixels(stimulus)
    except LostFileError:
        return np.full((stimulus.height, stimulus.width, 3), 255, np.uint8)


def _notes(study: Study, unscored: int) -> list[str]:
    notes = [f"Images with no score, which are in no figure: {unscored:,}."] if unscored else []
    if skipped := skipped_trials(study.visits.usable()).count():
        notes.append(f"Trials that were skipped because the image's file was lost: {skipped:,}.")
    # An import's own warnings may quote outside IDs, which do not belong in a report.
    if any(study.imports.values_list("warnings", flat=True)):
        notes.append("Some of what was imported drew warnings, which the Import tab lists.")
    return notes


def _flow(study: Study) -> Flow:
    counts = funnel(study)
    return Flow(
        started=counts.consented,
        imported=counts.imported,
        screened_out=counts.screened_out,
        under_way=counts.under_way,
        unfinished=counts.left,
        failed_attention=counts.failed_attention,
        withdrawn=counts.withdrawn,
        excluded=counts.excluded,
    )


def _procedure(study: Study, visits: QuerySet[Visit]) -> Procedure | None:
    """From the records of these visits, and from settings that the first rating locked."""
    if not (example := visits.first()):
        return None
    plates = len(plates_of(example))
    seen = visits.aggregate(
        count=Count("pk"),
        first=Min("consented_at"),
        last=Max("ended_at"),
        scale=Min("display_scale"),
    )
    trials = (
        Trial.objects.filter(visit__in=visits).values_list("kind", "visit").annotate(Count("pk"))
    )
    per_visit: dict[str, list[int]] = {kind: [] for kind in Trial.Kind.values}
    for kind, _, count in trials:
        per_visit[kind].append(count)
    spans = {kind: _span(counts, seen["count"]) for kind, counts in per_visit.items()}
    asked = Answer.objects.filter(visit__in=visits).values_list("position", "question").distinct()
    is_recruited = study.recruiter in NAMED_RECRUITERS and not visits.filter(outside_id="").exists()
    return Procedure(
        participants=seen["count"],
        dates=(timezone.localdate(seen["first"]), timezone.localdate(seen["last"])),
        recruiter=study.get_recruiter_display() if is_recruited else "",
        plates=plates,
        pass_mark=min(study.pass_mark or plates, plates),
        plates_were_generated=study.screening == Study.Screening.GENERATED,
        practice_trials=spans[Trial.Kind.PRACTICE],
        main_trials=spans[Trial.Kind.MAIN],
        repeat_trials=spans[Trial.Kind.REPEAT],
        attention_checks=spans[Trial.Kind.ATTENTION],
        attention_failures_allowed=study.failures_allowed,
        images=study.stimuli.filter(is_practice=False).count(),
        max_side=study.max_side,
        least_scale=seen["scale"] or 1,
        question=wording.text(study, "question"),
        low_label=wording.text(study, "low_label"),
        high_label=wording.text(study, "high_label"),
        hides_thumb=study.hide_thumb,
        shows_number=study.show_number,
        blank_ms=study.blank_ms,
        closing_questions=tuple(question for _, question in sorted(asked)),
    )


def _span(counts: Collection[int], visits: int) -> tuple[int, int]:
    """A visit with no trial of the kind has no count."""
    return min(counts) if len(counts) == visits else 0, max(counts, default=0)
