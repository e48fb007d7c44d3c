"""The conventions of Prolific and SONA."""

import re
from urllib.parse import parse_qs, quote

from intricacy_web.studies.models import Study

Recruiter = Study.Recruiter
ID_SLOT = "{id}"
ID_PARAMETERS: dict[str, str] = {Recruiter.PROLIFIC: "PROLIFIC_PID", Recruiter.SONA: "survey_code"}
# What each service replaces with the participant's ID, in the link that it is given.
ID_PLACEHOLDERS: dict[str, str] = {
    Recruiter.PROLIFIC: "{{%PROLIFIC_PID%}}",
    Recruiter.SONA: "%SURVEY_CODE%",
}
OTHER_PLACEHOLDER = "PARTICIPANT_ID"
MADE_UP_ID = "test-run"  # in Setup's link for a test run

PROLIFIC_EXIT = "https://app.prolific.com/submissions/complete"
PROLIFIC_ADDRESS = re.compile(r"(https?://)?app\.prolific\.\w+/submissions/complete", re.IGNORECASE)
PROLIFIC_CODE = re.compile(r"[^\s/:]{1,100}")
PROLIFIC_FAILURES_TO_REJECT = 2
SONA_PARAMETERS = {"experiment_id", "credit_token", "survey_code"}


def service_of(address: str) -> str:
    """Whose exit this is. Empty for any other text."""
    if PROLIFIC_ADDRESS.match(address):
        return Recruiter.PROLIFIC
    return Recruiter.SONA if "credit_token" in query_of(address) else ""


def query_of(address: str) -> dict[str, list[str]]:
    return parse_qs(address.partition("?")[2].partition("#")[0])


def prolific_code(address: str) -> str:
    """The code in one of Prolific's exits. Empty for any other text."""
    return query_of(address).get("cc", [""])[0] if PROLIFIC_ADDRESS.match(address) else ""


def prolific_address(pasted: str) -> str:
    """The exit for a code, or for Prolific's address with one. Any other text stays as it is."""
    code = pasted if PROLIFIC_CODE.fullmatch(pasted) else prolific_code(pasted)
    return f"{PROLIFIC_EXIT}?cc={quote(code, safe='')}" if code else pasted


def sona_address(pasted: str) -> str:
    """SONA shows two addresses. The server-side one would leave people on a page of XML."""
    address = pasted.replace("/services/SonaAPI.svc/WebstudyCredit?", "/webstudy_credit.aspx?")
    return re.sub(r"(?<=[?&]survey_code=)[^&#]*", ID_SLOT, address)
