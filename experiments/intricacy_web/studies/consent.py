"""The consent text: the researcher's own words, around standard sentences that follow the settings.

People read and edit it written out. It is stored with a slot for each standard passage.
"""

import re

from django.conf import settings
from django.utils import translation
from django.utils.translation import gettext_noop

from intricacy_web.studies.models import Study

GAP = "[Who runs this study, who approved it, and how to reach you.]"
PURPOSE = gettext_noop(
    "This study is about how images look to people. You will look at a series of images and rate "
    "each one with a slider. There are no right or wrong ratings."
)
SCREENING = gettext_noop(
    "First you will be asked to read numbers in coloured patterns, to see whether the study suits "
    "you and your screen. Those answers are not stored."
)
ANONYMOUS = gettext_noop(
    "Your answers are anonymous: neither your name nor your internet address is recorded."
)
PSEUDONYMOUS = gettext_noop(
    "Your answers are pseudonymous: they are stored with the ID from the service that sent you "
    "here. Neither your name nor your internet address is recorded."
)
RECORDED = gettext_noop(
    "We record your answers, how long they take, and how the images were displayed. They will be "
    "used for research, and may be published without anything that identifies you."
)
VOLUNTARY = gettext_noop(
    "Taking part is voluntary. You can withdraw at any time without giving a reason, and your "
    "answers are then erased."
)
SCREENING_SLOT, IDENTITY_SLOT = "[standard: screening]", "[standard: identity]"
SLOTS = {
    "[standard: purpose]": [PURPOSE],
    SCREENING_SLOT: [SCREENING],
    IDENTITY_SLOT: [ANONYMOUS, PSEUDONYMOUS],
    "[standard: recorded]": [RECORDED],
    "[standard: voluntary]": [VOLUNTARY],
}
STANDARD = "\n\n".join(SLOTS)
ANY_SLOT = re.compile("|".join(map(re.escape, SLOTS)))


def written_out(study: Study, stored: str) -> str:
    if study.screening == Study.Screening.OFF:
        stored = re.sub(rf"{re.escape(SCREENING_SLOT)}\s*", "", stored)
    passages = {slot: variants[0] for slot, variants in SLOTS.items()}
    if study.id_parameter:
        passages[IDENTITY_SLOT] = PSEUDONYMOUS
    with translation.override(study.language):
        return ANY_SLOT.sub(lambda slot: translation.gettext(passages[slot[0]]), stored).strip()


def with_slots(text: str, was_screening_shown: bool) -> str:
    """What to store of a text. Whoever was not shown the passage on screening did not delete it."""
    for slot, variants in SLOTS.items():
        for passage in _in_every_language(*variants):
            text = re.sub(r"\s+".join(map(re.escape, passage.split())), slot, text)
    if not was_screening_shown and SCREENING_SLOT not in text:
        text = text.replace(IDENTITY_SLOT, f"{SCREENING_SLOT}\n\n{IDENTITY_SLOT}", 1)
    return text


def own_words(study: Study) -> str:
    return ANY_SLOT.sub("", study.consent_text).strip()


def draft(study: Study) -> str:
    """A text to start from, which does not pass until the researcher has made it their own."""
    text = written_out(study, study.consent_text or STANDARD)
    return text if own_words(study) else f"{GAP}\n\n{text}"


def repeats_opening_of(study: Study, passage: str) -> bool:
    """Whether the researcher reworded this passage, but kept the claim that it opens with."""
    openings = (re.split("[:,]", each)[0] for each in _in_every_language(passage))
    return any(opening in study.consent_text for opening in openings)


def may_promise_anonymity(study: Study) -> bool:
    """Whether the researcher's own words speak of it, in a study that stores IDs."""
    return bool(study.id_parameter and re.search("anon[iy]m", own_words(study), re.IGNORECASE))


def _in_every_language(*passages: str) -> list[str]:
    found: list[str] = []
    for language, _ in settings.LANGUAGES:
        with translation.override(language):
            found += map(translation.gettext, passages)
    return found
