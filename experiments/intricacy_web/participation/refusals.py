"""Why a participant's request can be turned down."""

from enum import Enum


class Reason(Enum):
    """The HTTP status, and words for whoever reads the reply. The page words its own by name."""

    UNKNOWN_CODE = 404, "No visit to this study has this personal code."
    NOT_OPEN = 409, "The study is not open."
    FULL = 409, "Every place is taken, by someone who has finished or is under way."
    MISSING_ID = 400, "The link lacks the ID that the recruiting service adds to it."
    TAKEN_PART = 409, "Someone with this ID has already started the study."
    STALE_PAGE = 409, "The page is out of date. Reload it."
    EXPIRED = 409, "The time to continue this visit has run out."
    WRONG_STEP = 409, "The visit is at another step."
    INCOMPLETE = 409, "Some trials have no rating yet."
    ALREADY_RATED = 409, "This trial already has a different rating, which stays."
    WRONG_COUNT = 400, "There must be one answer for each question or plate."
    NO_SUCH_ITEM = 404, "The visit has no such trial or plate."
    TOO_LARGE = 413, "The request is too large."
    BUSY = 429, "Too many visits have been started from this address."


class RefusalError(Exception):
    def __init__(self, reason: Reason) -> None:
        super().__init__(reason.value[1])
        self.reason = reason
