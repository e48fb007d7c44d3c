"""What stands between a study and opening it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Q
from django.utils import translation

from intricacy_web.studies import wording
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import SLIDER_SCALE

MIN_IMAGES = 3  # fewer ratings than this cannot be turned into z-scores
GENERATED_PLATES = 6
CONSENT_GAP = "[Who runs this study, who approved it, and how to reach you.]"


class Item(NamedTuple):
    key: str
    title: str
    problem: str  # empty once the item is done


def count_images(study: Study) -> dict[str, int]:
    return study.stimuli.aggregate(
        rated=Count("pk", filter=Q(is_practice=False)),
        practice=Count("pk", filter=Q(is_practice=True)),
    )


def checklist(study: Study) -> list[Item]:
    counts = count_images(study)
    problems = {
        ("imports", "Imported data"): _imports(study),
        ("images", "Images to rate"): _images(study, counts["rated"]),
        ("practice", "Practice images"): _practice(study, counts["practice"]),
        ("consent", "Your consent text"): _consent(study),
        ("screening", "Colour-vision screening"): _screening(study),
        ("recruiting", "Recruiting"): _recruiting(study),
    }
    return [Item(key, title, " ".join(found)) for (key, title), found in problems.items()]


def obstacles(study: Study) -> list[Item]:
    return [item for item in checklist(study) if item.problem]


def consent_draft(study: Study) -> str:
    """A text to start from, which does not pass until the researcher has made it their own."""
    return study.consent_text or f"{CONSENT_GAP}\n\n{wording.standard_consent_text(study)}"


def _imports(study: Study) -> Iterator[str]:
    if any(source.scale != SLIDER_SCALE for source in study.imports.all()):
        yield (
            "Ratings given here cannot be pooled with what was imported, which is not stated to be "
            "ratings from 0 to 100. To collect ratings of these images, duplicate the study."
        )


def _images(study: Study, count: int) -> Iterator[str]:
    shown = study.images_per_participant or count
    if count < MIN_IMAGES:
        yield f"At least {MIN_IMAGES} images to rate are needed; the study has {count}."
    elif shown > count:
        yield f"Each participant is to see {shown} images, but the study has only {count}."
    elif study.repeat_trials > shown:
        yield f"{study.repeat_trials} images are to be repeated, but each person sees {shown}."


def _practice(study: Study, count: int) -> Iterator[str]:
    if count < study.practice_trials:
        yield (
            f"Each of the {study.practice_trials} practice trials needs an image of its own; "
            f"the study has {count}."
        )


def _consent(study: Study) -> Iterator[str]:
    if study.is_simulated:
        return
    if not study.consent_text.strip():
        yield "Participants need a consent text that says who runs the study and how to reach you."
    elif CONSENT_GAP in study.consent_text:
        yield "The line in square brackets still has to be replaced with your own details."
    elif study.id_parameter and _in_its_language(study, wording.ANONYMOUS) in study.consent_text:
        truth = _in_its_language(study, wording.PSEUDONYMOUS)
        yield (
            "The consent text calls the answers anonymous, but they are stored with each person's "
            f"ID. It could say instead: “{truth}”"
        )


def _in_its_language(study: Study, sentence: str) -> str:
    with translation.override(study.language):
        return translation.gettext(sentence)


def _screening(study: Study) -> Iterator[str]:
    if study.screening == Study.Screening.OFF:
        return
    uploaded = study.screening == Study.Screening.UPLOADED
    plates = study.plates.count() if uploaded else GENERATED_PLATES
    if not plates:
        yield "Screening is set to use your own plates, but there are none."
    elif study.pass_mark and study.pass_mark > plates:
        yield f"Nobody can reach a pass mark of {study.pass_mark} with {plates} plates."


def _recruiting(study: Study) -> Iterator[str]:
    if study.recruiter != Study.Recruiter.NONE and not (
        study.exit_completed or study.completion_code
    ):
        yield "People who finish need a completion code or a return address, to be paid."
