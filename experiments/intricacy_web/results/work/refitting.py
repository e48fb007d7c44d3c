"""Fit a study's model whenever its scores, or the measures of its scored images, have changed."""

from django.db import transaction
from django.db.models import F, QuerySet

from intricacy import models
from intricacy.errors import InputError
from intricacy_web.results import jobs, read
from intricacy_web.results.models import Artifact, Fit, Job, Prediction, Scoring
from intricacy_web.results.versions import analysis_version, release
from intricacy_web.results.work import drawing
from intricacy_web.studies.bulk import insert_rows
from intricacy_web.studies.models import Study

MIN_PARTICIPANTS = 2
KEPT_OF_MODEL = {"terms", "intercept", "logistic"}
NOT_EMBEDDED = "The deep model needs the images' embeddings, and none could be computed."
NO_DEEP_EXTRA = (
    f"The deep model needs more packages on each worker's machine: {models.DEEP_INSTALL}. "
    "Then restart the worker, or choose another model in the study's settings."
)


def shortfall(scoring: Scoring, images: int) -> str:
    """What a fit still needs, or nothing."""
    lacking = MIN_PARTICIPANTS - scoring.participants
    if lacking > 0 and not scoring.is_imported:
        who = "1 more participant" if lacking == 1 else f"{lacking} participants"
        return f"A fit needs {who} with usable ratings."
    if images < models.MIN_IMAGES:
        return f"A fit needs {models.MIN_IMAGES} scored and measured images. There are {images}."
    return ""


def drop_fit(scoring: Scoring, revision: int, needed: str) -> None:
    """Leave a study with no current fit. The caller holds the lock on `scoring`."""
    scoring.study.predictions.all().delete()
    scoring.study.artifacts.exclude(fit=None).delete()
    scoring.fit, scoring.fitted_revision, scoring.needed = None, revision, needed
    scoring.save()


def _unfitted() -> QuerySet[Scoring]:
    """An earlier release's scores are never fitted: they stand, or are about to be replaced."""
    return Scoring.objects.filter(fitted_revision__lt=F("revision"), versions=analysis_version())


def _plan() -> None:
    waiting = Job.objects.filter(jobs.AWAITED, stimulus__scored__isnull=False).values("study")
    behind = _unfitted().exclude(pk__in=waiting)
    goals = {pk: f"revision={revision}" for pk, revision in behind.values_list("pk", "revision")}
    jobs.owe(REFITTING.kind, goals, jobs.Priority.FIT)


def _refit(job: Job) -> None:
    study = job.study
    scoring = read.scoring(study)
    if not _unfitted().filter(study=study, revision=scoring.revision).exists():
        return
    inputs, scores = read.model_inputs(study)
    # Scores that were replaced during the read would be filed under the wrong state of the data.
    if read.scoring(study).digest != scoring.digest:
        return
    if needed := shortfall(scoring, len(inputs)):
        _store_shortfall(scoring, needed)
        return
    kind, seed = scoring.settings["model_kind"], scoring.settings["seed"]
    if kind == Study.ModelKind.DEEP and inputs.embeddings is None:
        raise InputError(NOT_EMBEDDED if models.deep_installed() else NO_DEEP_EXTRA)
    try:
        fitted = models.fit(inputs, scores, kind, seed)
    except InputError as error:
        _store_shortfall(scoring, str(error))
        return
    if missing := scoring.images - len(inputs):
        note = f"Scored images that could not be measured, and are not in the fit: {missing:,}."
        fitted = fitted.model_copy(update={"notes": (*fitted.notes, note)})
    fit = _summary(scoring, fitted)
    ids = dict(study.stimuli.values_list("name", "pk"))
    artifacts = drawing.fit_figures(fit, fitted, ids)
    artifacts[read.WHOLE_FIT] = fitted.model_dump_json().encode()
    held_out = fitted.out_of_fold[0]  # the mean of the repeats would flatter
    predictions = [
        (study.pk, ids[name], float(value), float(unseen))
        for name, value, unseen in zip(fitted.names, fitted.predictions, held_out, strict=True)
    ]
    _store(fit, scoring.revision, predictions, artifacts)


def _summary(scoring: Scoring, fitted: models.Fit) -> Fit:
    summary = fitted.model_dump(mode="json", include={"cv", "runs", "notes"})
    return Fit(
        study=scoring.study,
        kind=scoring.settings["model_kind"],
        seed=fitted.seed,
        settings=scoring.settings,
        versions=scoring.versions,
        release=release(),
        data_version=scoring.data_version,
        participants=scoring.participants,
        ratings=scoring.ratings,
        images=len(fitted.names),
        train_pearson=fitted.train_pearson,
        cv_pearson=fitted.cv.pearson.value,
        cv_spearman=fitted.cv.spearman.value,
        cv_rmse=fitted.cv.rmse.value,
        weights=[weight.to_dict() for weight in fitted.weights],
        summary=summary | fitted.model.model_dump(mode="json", include=KEPT_OF_MODEL),
    )


def _lock_if_behind(study: Study, revision: int) -> Scoring | None:
    """None if another worker got there first, with the same data or with newer."""
    behind = Scoring.objects.filter(study=study, fitted_revision__lt=revision)
    return behind.select_for_update().first()


@transaction.atomic
def _store_shortfall(seen: Scoring, needed: str) -> None:
    if scoring := _lock_if_behind(seen.study, seen.revision):
        drop_fit(scoring, seen.revision, needed)


@transaction.atomic
def _store(
    fit: Fit,
    revision: int,
    predictions: list[tuple[int, int, float, float]],
    artifacts: dict[str, bytes],
) -> None:
    if not (scoring := _lock_if_behind(fit.study, revision)):
        return
    drop_fit(scoring, revision, needed="")
    fit.save()
    insert_rows(Prediction, ["study_id", "stimulus_id", "fitted", "cross_validated"], predictions)
    Artifact.objects.bulk_create(
        Artifact(study=fit.study, fit=fit, name=name, content=content)
        for name, content in artifacts.items()
    )
    scoring.fit = fit
    scoring.save()


REFITTING = jobs.Work("fit", _plan, _refit)
