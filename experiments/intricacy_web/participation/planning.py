"""Which images a participant sees, and in what order."""

import random
from collections import defaultdict
from typing import NamedTuple

from intricacy_web.participation.models import Trial, Visit
from intricacy_web.participation.tallies import expected_ratings
from intricacy_web.studies.bulk import insert_rows

REPEAT_GAP = 5  # trials between an image and its repeat, where there are that many


class Planned(NamedTuple):
    kind: str
    stimulus: int | None
    expected: int | None = None


def plan_trials(visit: Visit) -> None:
    """Write the visit's trials, which reserves their images. The study's row must be locked."""
    study = visit.study
    images = dict(study.stimuli.values_list("pk", "is_practice"))
    practice = _draw([image for image in images if images[image]], study.practice_trials)
    main = _choose_images(visit, [image for image in images if not images[image]])
    trials = [Planned(Trial.Kind.MAIN, image) for image in main]
    _add_repeats(trials, study.repeat_trials)
    for _ in range(study.attention_checks):
        check = Planned(Trial.Kind.ATTENTION, None, random.choice([0, 100]))
        trials.insert(random.randint(min(1, len(trials)), len(trials)), check)
    trials[:0] = [Planned(Trial.Kind.PRACTICE, image) for image in practice]
    insert_rows(
        Trial,
        ["visit_id", "position", "kind", "stimulus_id", "expected"],
        (
            (visit.pk, position, str(kind), *rest)
            for position, (kind, *rest) in enumerate(trials, 1)
        ),
    )


def _draw(images: list[int], count: int) -> list[int]:
    return random.sample(images, min(count, len(images)))


def _choose_images(visit: Visit, images: list[int]) -> list[int]:
    study = visit.study
    wanted = study.images_per_participant or len(images)
    if wanted >= len(images) or visit.kind == Visit.Kind.PREVIEW:
        return _draw(images, wanted)
    counts = expected_ratings(study)
    by_count = defaultdict(list)
    for image in images:
        by_count[counts.get(image, 0)].append(image)
    chosen: list[int] = []
    for count in sorted(by_count):
        # Ties are broken anew for each person: fixed blocks would spoil personal z-scores.
        chosen += _draw(by_count[count], wanted - len(chosen))
    return _draw(chosen, wanted)


def _add_repeats(trials: list[Planned], count: int) -> None:
    early = trials[: max(count, len(trials) - REPEAT_GAP)]
    for first in random.sample(early, min(count, len(early))):
        earliest = min(trials.index(first) + 1 + REPEAT_GAP, len(trials))
        repeat = Planned(Trial.Kind.REPEAT, first.stimulus)
        trials.insert(random.randint(earliest, len(trials)), repeat)
