"""What the page offers to someone whose browser has taken part before."""

from typing import Literal, NamedTuple

from intricacy_web.participation.codes import secret_hash
from intricacy_web.participation.models import Visit
from intricacy_web.participation.outside_ids import is_theirs
from intricacy_web.participation.presence import RECEIPT, is_expired, is_over, visits_with
from intricacy_web.participation.previews import has_lapsed
from intricacy_web.studies.models import Study

OWN_DEVICE = ".own"  # follows the receipt in the cookie, if the person said that it is theirs


class Earlier(NamedTuple):
    """The visit that the cookie names. A tab that is already on it gets it back unasked."""

    token: str
    # The personal code, or the receipt of a visit that is over. Empty if the cookie lacks it.
    code: str
    # For any other tab: ask whose visit it is, reopen its closing page, or ignore it.
    offer: Literal["ask", "reopen", ""]
    stage: Literal["under_way", "ended", "expired"]
    # Whether going on takes the personal code, because the device may be shared.
    needs_code: bool


def earlier_visit(study: Study, cookie: str, outside_id: str) -> Earlier | None:
    """None if the cookie names no visit, or the link belongs to someone else."""
    held = cookie.removesuffix(OWN_DEVICE)
    secret = held if RECEIPT.fullmatch(held) else secret_hash(study.code, held)
    visit = visits_with(secret).first() if secret else None
    if not visit or has_lapsed(visit) or (outside_id and not is_theirs(visit, outside_id)):
        return None
    needs_code = cookie == visit.secret_hash
    lacks_id = bool(visit.outside_id_hash) and not outside_id
    if not is_over(visit):
        code = "" if needs_code else held
        return Earlier(visit.token, code, "" if lacks_id else "ask", "under_way", needs_code)
    is_ignored = lacks_id or visit.kind == Visit.Kind.PREVIEW  # which is there to be run again
    return Earlier(
        visit.token,
        visit.secret_hash,
        "" if is_ignored else "reopen" if outside_id else "ask",
        "expired" if is_expired(visit) else "ended",
        needs_code,
    )
