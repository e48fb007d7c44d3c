"""Draft, open, paused, closed."""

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
    if state == State.OPEN and has_enough(study):
        raise ConflictError("The study has all the ratings that it wants. Raise its quota first.")
    study.state = state
    study.save(update_fields=["state"])


def close_if_done(study: Study) -> None:
    """Call it in any transaction that may reach a quota, so that nobody more is paid for."""
    hold(study)
    if study.state in (State.OPEN, State.PAUSED) and has_enough(study):
        change_state(study, State.CLOSED)


def has_enough(study: Study) -> bool:
    """Whether it has reached its quota of participants, or its target for every image."""
    usable = study.visits.usable()
    quota, target = study.participant_quota, study.target_ratings
    if quota and usable.filter(kind="participant").count() >= quota:
        return True
    if not target:
        return False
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
