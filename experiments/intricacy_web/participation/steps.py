"""A visit's steps. The server alone moves a visit on, and completing a step twice does nothing.

Each function takes a visit whose row is locked.
"""

from collections.abc import Callable
from typing import Any

from django.utils import timezone

from intricacy_web.participation import ending, screening
from intricacy_web.participation.labels import save_with_next_number
from intricacy_web.participation.models import Answer, Visit
from intricacy_web.participation.presence import is_expired
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies import screens, wording

ORDER = Visit.Step.values
SET_BY_STEPS = ["step", "last_seen_at", "dark_bands", "light_bands", "display_scale"]


def complete_step(visit: Visit, step: str, **given: Any) -> None:
    if not _is_due(visit, step):
        return
    STEPS[step](visit, **given)
    _move_on(visit)


def skip_step(visit: Visit, step: str) -> None:
    """For previews."""
    if visit.kind != Visit.Kind.PREVIEW:
        raise RefusalError(Reason.WRONG_STEP)
    if _is_due(visit, step):
        _move_on(visit)


def _is_due(visit: Visit, step: str) -> bool:
    if ORDER.index(visit.step) < ORDER.index(step):
        raise RefusalError(Reason.WRONG_STEP)
    if is_expired(visit):
        raise RefusalError(Reason.EXPIRED)
    return visit.step == step


def _move_on(visit: Visit) -> None:
    if visit.status != Visit.Status.UNDER_WAY:
        return
    visit.last_seen_at = timezone.now()
    visit.step = ORDER[ORDER.index(visit.step) + 1]
    if visit.step == Visit.Step.QUESTIONS and not wording.closing_questions(visit.study):
        visit.step = Visit.Step.END
    if visit.step == Visit.Step.END:
        ending.finish(visit)
    else:
        visit.save(update_fields=SET_BY_STEPS)


def _screening(visit: Visit, answers: list[str]) -> None:
    if not screening.passes(visit, answers):
        ending.screen_out(visit)
    elif visit.kind != Visit.Kind.PREVIEW:
        save_with_next_number(visit)


def _calibration(visit: Visit, dark_bands: int, light_bands: int) -> None:
    visit.dark_bands, visit.light_bands = dark_bands, light_bands


def _instructions(visit: Visit, display_scale: float) -> None:
    if display_scale < screens.min_scale(visit.study):
        raise RefusalError(Reason.STALE_PAGE)
    visit.display_scale = display_scale


def _trials(visit: Visit) -> None:
    if visit.trials.to_rate().exists():
        raise RefusalError(Reason.INCOMPLETE)


def _questions(visit: Visit, answers: list[str]) -> None:
    questions = wording.closing_questions(visit.study)
    if len(answers) != len(questions):
        raise RefusalError(Reason.WRONG_COUNT)
    Answer.objects.bulk_create(
        Answer(visit=visit, position=position, question=question, text=text)
        for position, (question, text) in enumerate(zip(questions, answers, strict=True), 1)
    )


STEPS: dict[str, Callable[..., None]] = {
    Visit.Step.SCREENING: _screening,
    Visit.Step.CALIBRATION: _calibration,
    Visit.Step.INSTRUCTIONS: _instructions,
    Visit.Step.TRIALS: _trials,
    Visit.Step.QUESTIONS: _questions,
}
