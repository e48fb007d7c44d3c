"""The consent text: the researcher's own words, around standard sentences that follow the settings.

People read and edit it written out. It is stored with a slot for each standard passage, such as
`[standard: purpose]`, or for what is left of one: `[standard: purpose 2]` is its second sentence.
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
PASSAGES = {
    "purpose": [PURPOSE],
    "screening": [SCREENING],
    "identity": [ANONYMOUS, PSEUDONYMOUS],
    "recorded": [RECORDED],
    "voluntary": [VOLUNTARY],
}
STANDARD = "\n\n".join(f"[standard: {name}]" for name in PASSAGES)
ANY_SLOT = re.compile(rf"\[standard: ({'|'.join(PASSAGES)})(?: ([1-9]))?\]")
SCREENING_SLOTS = re.compile(r"^\[standard: screening\]\s*\n|\[standard: screening[^]]*\] *", re.M)
IDENTITY_SLOT = "[standard: identity]"


def written_out(study: Study, stored: str) -> str:
    def filled(slot: re.Match[str]) -> str:
        name, number = slot.groups()
        passage = translation.gettext(PASSAGES[name][-1 if study.id_parameter else 0])
        return "".join(sentences(passage)[int(number) - 1 :][:1]) if number else passage

    if study.screening == Study.Screening.OFF:
        stored = SCREENING_SLOTS.sub("", stored)
    with translation.override(study.language):
        return ANY_SLOT.sub(filled, stored).strip()


def with_slots(text: str, was_screening_shown: bool) -> str:
    """What to store of a text. Whoever was not shown the passage on screening did not delete it."""
    for name, variants in PASSAGES.items():
        for passage in _in_every_language(*variants):
            text = _replaced(text, passage, name)
    # In a text that did not start as the draft, a short sentence may be the same by chance.
    if ANY_SLOT.search(text):
        for name in PASSAGES.keys() - {"identity"}:  # whose two variants do not line up
            for passage in _in_every_language(*PASSAGES[name]):
                for number, sentence in enumerate(sentences(passage), 1):
                    text = _replaced(text, sentence, f"{name} {number}")
    if not was_screening_shown and not SCREENING_SLOTS.search(text):
        text = text.replace(IDENTITY_SLOT, f"[standard: screening]\n\n{IDENTITY_SLOT}", 1)
    return text


def sentences(passage: str) -> list[str]:
    """A translation must have as many as the English."""
    return re.split(r"(?<=\.) ", passage)


def _replaced(text: str, words: str, slot: str) -> str:
    return re.sub(r"\s+".join(map(re.escape, words.split())), f"[standard: {slot}]", text)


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
