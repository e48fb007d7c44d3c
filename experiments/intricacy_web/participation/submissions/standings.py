"""Where each person with an outside ID stands."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from intricacy_web.participation.exits import outcome_of
from intricacy_web.participation.models import Visit
from intricacy_web.participation.outside_ids import possible_hashes
from intricacy_web.participation.presence import is_expired
from intricacy_web.studies.models import Study


class Standing(Enum):
    """A heading, and what the researcher needs to know to act on it. Named as a visit's status."""

    FINISHED = (
        "Finished",
        "Approve them. They did the work, even if you have left them out of the scores.",
    )
    SCREENED_OUT = "Screened out", "They did not pass the plates, and are owed the screening's pay."
    FAILED_ATTENTION = "Failed the attention checks", "They reached the end, and are not scored."
    UNDER_WAY = "Under way", "They can still finish."
    EXPIRED = "Did not finish", "Their time to come back has run out."
    WITHDRAWN = "Withdrew", "Their answers are erased. They may have finished before that."
    UNKNOWN = "Not in the data", "They declined, were turned away, or never started."

    def __init__(self, heading: str, advice: str) -> None:
        self.heading, self.advice = heading, advice


class Submission(NamedTuple):
    outside_id: str
    standing: Standing


def known_submissions(study: Study) -> dict[str, list[Submission]]:
    """By service. The IDs of those who were screened out or withdrew are erased, and so missing."""
    by_service: dict[str, list[Submission]] = {}
    for visit in _participants(study):
        if visit.outside_id:
            submission = Submission(visit.outside_id, _standing(visit))
            by_service.setdefault(visit.service, []).append(submission)
    return by_service


def look_up(study: Study, outside_ids: Iterable[str]) -> list[Submission]:
    """An erased ID is recognised by its hash."""
    visits = _participants(study)
    # Where 0.2.0 let two spellings of an ID in, the one that finished is what is owed for.
    visits.sort(key=lambda visit: visit.status == Visit.Status.FINISHED)
    by_id = {visit.outside_id.casefold(): visit for visit in visits}
    by_hash = {visit.outside_id_hash: visit for visit in visits}

    def standing(outside_id: str) -> Standing:
        if visit := by_id.get(outside_id.casefold()):
            return _standing(visit)
        erased = by_hash.keys() & possible_hashes(study, outside_id)
        return _standing(by_hash[erased.pop()]) if erased else Standing.UNKNOWN

    return [Submission(outside_id, standing(outside_id)) for outside_id in outside_ids]


def _participants(study: Study) -> list[Visit]:
    return list(study.visits.filter(kind=Visit.Kind.PARTICIPANT).order_by("pk"))


def _standing(visit: Visit) -> Standing:
    return Standing.EXPIRED if is_expired(visit) else Standing[outcome_of(visit).upper()]
