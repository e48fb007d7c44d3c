"""Draft, open, paused, closed."""

from django.core.cache import cache
from django.db import transaction
from django.db.models import Case, Count, Sum, When

from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.checklist import count_images, obstacles
from intricacy_web.studies.lifecycle.locking import all_trials, hold
from intricacy_web.studies.lifecycle.skipped import owed_ratings
from intricacy_web.studies.models import Study

State = Study.State
NEXT_STATES: dict[str, list[Study.State]] = {
    State.DRAFT: [State.OPEN],
    State.OPEN: [State.PAUSED, State.CLOSED],
    State.PAUSED: [State.OPEN, State.CLOSED],
    State.CLOSED: [State.OPEN],
}
HAS_ENOUGH = "The study has all the ratings that it wants."
CLOSED_BECAUSE: dict[str, str] = {
    Study.Limit.QUOTA: "The study closed itself when the participants wanted had finished.",
    Study.Limit.TARGET: "The study closed itself when every image had the ratings wanted.",
}


@transaction.atomic
def change_state(study: Study, state: str) -> None:
    """Asking for the present state does nothing, so a request is safe to send twice."""
    hold(study)
    if state == study.state:
        return
    if state not in NEXT_STATES[study.state]:
        raise ConflictError(f"A study cannot go from {study.state} to {state}.")
    if state == State.OPEN and (found := obstacles(study)):
        problems = " ".join(item.problem for item in found)
        raise ConflictError(f"The study cannot open yet. {problems}")
    if state == State.OPEN and (reached := limits_reached(study)):
        raise ConflictError(f"{HAS_ENOUGH} {_way_to_reopen(study, reached)}")
    study.state, study.closed_by = state, ""
    study.save(update_fields=["state", "closed_by"])


def close_if_done(study: Study) -> None:
    """Call it in any transaction that may reach a quota, so that nobody more is paid for."""
    hold(study)
    if study.state in (State.OPEN, State.PAUSED) and (reached := limits_reached(study)):
        study.state, study.closed_by = State.CLOSED, reached[0]
        study.save(update_fields=["state", "closed_by"])


def why_closed(study: Study) -> str:
    """Why it closed itself, and what opening it again would take. Empty if neither applies."""
    if study.state != State.CLOSED:
        return ""
    # The dashboard asks again and again, and the answer may take a count of every rating.
    key = f"{study.code}:{study.data_version}:{study.participant_quota}:{study.target_ratings}"
    reached = cache.get_or_set(f"limits:{key}", lambda: limits_reached(study)) or []
    reason = CLOSED_BECAUSE.get(study.closed_by, "")
    if not reached:
        return reason and f"{reason} It has room again."
    return f"{reason or HAS_ENOUGH} {_way_to_reopen(study, reached)}"


def _way_to_reopen(study: Study, reached: list[Study.Limit]) -> str:
    names = " and ".join(f"“{limit.label}” ({getattr(study, limit):,})" for limit in reached)
    return f"To open it again, raise or empty {names} in the settings."


def limits_reached(study: Study) -> list[Study.Limit]:
    quota = study.participant_quota
    has_quota = quota and study.visits.scorable().filter(kind="participant").count() >= quota
    reached = {Study.Limit.QUOTA: has_quota, Study.Limit.TARGET: _has_target(study)}
    return [limit for limit, is_reached in reached.items() if is_reached]


def _has_target(study: Study) -> bool:
    if not (target := study.target_ratings):
        return False
    usable = study.visits.scorable()
    images = count_images(study)["rated"]
    # Counting a million ratings is slow, so first see whether these people could have given enough.
    shown = Case(
        When(kind="participant", then=study.images_per_participant or images), default=images
    )
    if usable.aggregate(most=Sum(shown, default=0))["most"] < target * images:
        return False
    trials = all_trials().filter(visit__in=usable, kind="main")
    counts = trials.values_list("stimulus").annotate(count=Count("pk"))
    owed = owed_ratings(usable)
    return bool(sum(count - owed[image] >= target for image, count in counts) >= images)
