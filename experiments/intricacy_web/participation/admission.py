"""Who may start. The page asks before consent, and the start asks again under the study's lock."""

from intricacy_web.participation import outside_ids
from intricacy_web.participation.models import Visit
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.participation.tallies import expected_ratings
from intricacy_web.studies.models import Study
from intricacy_web.studies.services import MADE_UP_ID


def check_admission(study: Study, outside_id: str) -> None:
    has_id = bool(study.id_parameter) and outside_ids.is_usable(study, outside_id)
    # First, or someone who finished and looks in again would be told to return their submission.
    if has_id and outside_ids.visits_of(study, outside_id).exists():
        raise RefusalError(Reason.TAKEN_PART)
    if study.state != Study.State.OPEN:
        raise RefusalError(Reason.NOT_OPEN)
    check_id(study, outside_id)
    if has_id and outside_id == MADE_UP_ID:  # a researcher whose sign-in has ended
        raise RefusalError(Reason.MISSING_ID)
    if is_full(study):
        raise RefusalError(Reason.FULL)


def check_id(study: Study, outside_id: str) -> None:
    if study.id_parameter and not outside_ids.is_usable(study, outside_id):
        raise RefusalError(Reason.MISSING_ID)


def is_full(study: Study) -> bool:
    """Whether those who have finished and those who are at it take every place."""
    if study.recruiter == Study.Recruiter.PROLIFIC:
        # It counts the places itself, and fills a returned one before we know that anyone left.
        return False
    holders = study.visits.holding_a_place(study)
    quota, target = study.participant_quota, study.target_ratings
    if quota and holders.filter(kind=Visit.Kind.PARTICIPANT).count() >= quota:
        return True
    if not target or holders.count() < target:
        return False
    counts = expected_ratings(study)
    images = study.stimuli.filter(is_practice=False).values_list("pk", flat=True)
    return all(counts[image] >= target for image in images)
