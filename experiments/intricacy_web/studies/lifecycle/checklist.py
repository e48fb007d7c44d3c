"""What stands between a study and opening it."""

from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, Q

from intricacy_web.studies import consent
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import SLIDER_SCALE
from intricacy_web.studies.recruiting import missing_exits

MIN_IMAGES = 3  # fewer ratings than this cannot be turned into z-scores
GENERATED_PLATES = 6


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
        ("recruiting", "Recruiting"): missing_exits(study),
    }
    return [Item(key, title, " ".join(found)) for (key, title), found in problems.items()]


def obstacles(study: Study) -> list[Item]:
    return [item for item in checklist(study) if item.problem]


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
    if not consent.own_words(study):
        yield "Participants need a consent text that says who runs the study and how to reach you."
    elif consent.GAP in study.consent_text:
        yield "The line in square brackets still has to be replaced with your own details."
    if study.id_parameter and consent.repeats_opening_of(study, consent.ANONYMOUS):
        truth = consent.written_out(study, consent.IDENTITY_SLOT)
        yield (
            "The consent text calls the answers anonymous, but they are stored with each person's "
            f"ID. It could say instead: “{truth}”"
        )
    is_screening_off = study.screening == Study.Screening.OFF
    if is_screening_off and consent.repeats_opening_of(study, consent.SCREENING):
        yield "The consent text announces coloured patterns, but the study has no screening."


def _screening(study: Study) -> Iterator[str]:
    if study.screening == Study.Screening.OFF:
        return
    uploaded = study.screening == Study.Screening.UPLOADED
    plates = study.plates.count() if uploaded else GENERATED_PLATES
    if not plates:
        yield "Screening is set to use your own plates, but there are none."
    elif study.pass_mark and study.pass_mark > plates:
        yield f"Nobody can reach a pass mark of {study.pass_mark} with {plates} plates."
