"""What participants read: the researcher's own text, or the standard one in their language."""

import re

from django.utils import translation
from django.utils.translation import gettext_noop

from intricacy_web.studies import consent
from intricacy_web.studies.models import Study

STANDARD = {
    "instructions": gettext_noop(
        "You will see images one at a time. Rate how complex each one looks to you, by moving the "
        "slider between simple and complex."
    ),
    "question": gettext_noop("How complex is this image?"),
    "low_label": gettext_noop("Very simple"),
    "high_label": gettext_noop("Very complex"),
    "closing_questions": gettext_noop(
        "Which properties of the images did you go by when you rated them?"
    ),
}
# For a study whose question or labels are its own.
OWN_TASK = gettext_noop(
    "You will see images one at a time, with this question: “%(question)s” Answer it by moving "
    "the slider between “%(low_label)s” and “%(high_label)s”."
)
NEUTRAL_LABELS = {"low_label": gettext_noop("Not at all"), "high_label": gettext_noop("Extremely")}
ABOUT_COMPLEXITY = re.compile("comple(x|ss)", re.IGNORECASE)
ADVICE = gettext_noop(
    "There is no right answer and no time limit. Go by your own impression, and try to use the "
    "whole length of the slider."
)
ATTENTION = {
    0: gettext_noop("This is an attention check. Move the slider to the far left."),
    100: gettext_noop("This is an attention check. Move the slider to the far right."),
}


def text(study: Study, field: str) -> str:
    """`field` is one of the keys of STANDARD."""
    return getattr(study, field).strip() or standard_text(study, field)


def standard_text(study: Study, field: str) -> str:
    """What stands in for an empty field, given the study's other settings."""
    if field == "instructions":
        return f"{_task(study)}\n\n{_translated(study, ADVICE)}"
    if field in NEUTRAL_LABELS and not ABOUT_COMPLEXITY.search(text(study, "question")):
        return _translated(study, NEUTRAL_LABELS[field])
    return _translated(study, STANDARD[field])


def _task(study: Study) -> str:
    asked = {field: text(study, field) for field in ["question", *NEUTRAL_LABELS]}
    if all(asked[field] == _translated(study, STANDARD[field]) for field in asked):
        return _translated(study, STANDARD["instructions"])
    return _translated(study, OWN_TASK) % asked


def consent_text(study: Study) -> str:
    return consent.written_out(study, study.consent_text.strip() or consent.STANDARD)


def closing_questions(study: Study) -> list[str]:
    lines = text(study, "closing_questions").splitlines() if study.ask_closing_questions else []
    return [line.strip() for line in lines if line.strip()]


def attention_instruction(study: Study, expected: int) -> str:
    return _translated(study, ATTENTION[expected])


def _translated(study: Study, sentence: str) -> str:
    with translation.override(study.language):
        return translation.gettext(sentence)
