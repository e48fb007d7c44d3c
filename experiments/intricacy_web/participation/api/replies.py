"""The bodies of replies."""

from typing import Any

from intricacy_web.participation import screening
from intricacy_web.participation.exits import outcome_of
from intricacy_web.participation.models import Trial, Visit
from intricacy_web.participation.presence import is_expired
from intricacy_web.studies import wording


def state_of(visit: Visit) -> dict[str, Any]:
    """Where the visit stands, with what its present step needs and no more."""
    state: dict[str, Any] = {
        "token": visit.token,
        "receipt": visit.secret_hash,
        "step": visit.step,
        "status": outcome_of(visit),
    }
    if visit.kind == Visit.Kind.PREVIEW:
        state["is_preview"] = True
    if is_expired(visit):
        state |= {"step": Visit.Step.END, "status": "expired"}
    elif visit.step == Visit.Step.SCREENING:
        state["plates"] = len(screening.plates_of(visit))
    elif visit.step == Visit.Step.TRIALS:
        state |= _trials(visit) | {"display_scale": visit.display_scale}
    elif visit.step == Visit.Step.QUESTIONS:
        state["questions"] = wording.closing_questions(visit.study)
    return state


def _trials(visit: Visit) -> dict[str, Any]:
    """Positions alone, so that repeats and attention checks look like any other trial."""
    kinds = list(visit.trials.values_list("kind", flat=True))
    return {
        "trials": len(kinds),
        "practice": kinds.count(Trial.Kind.PRACTICE),
        "unrated": sorted(visit.trials.to_rate().values_list("position", flat=True)),
    }


def answer_key(visit: Visit) -> dict[str, Any]:
    """What a person would see in the pictures. It is for simulated studies alone."""
    trials = visit.trials.values_list("position", "kind", "stimulus__name", "expected")
    return {
        "plates": [plate.answer for plate in screening.plates_of(visit)],
        "trials": [
            {"position": position, "kind": kind, "image": image, "expected": expected}
            for position, kind, image, expected in trials
        ],
    }
