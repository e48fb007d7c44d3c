"""A visit's colour-vision plates. They follow from the visit, so nothing about them is stored."""

import random
import unicodedata
from collections.abc import Callable
from functools import lru_cache, partial
from typing import NamedTuple

from intricacy_web.participation.codes import keyed_hash
from intricacy_web.participation.models import Visit
from intricacy_web.participation.refusals import Reason, RefusalError
from intricacy_web.studies.images.reading import read_file
from intricacy_web.studies.models import Study


class VisitPlate(NamedTuple):
    answer: str  # empty if it shows nothing
    picture: Callable[[], bytes]


def plates_of(visit: Visit) -> list[VisitPlate]:
    seed = int(keyed_hash("plates", visit.token), 16)
    if visit.study.screening == Study.Screening.GENERATED:
        # Imported here to keep NumPy off the server's start.
        from intricacy_web.participation.plates import draw_plate, plate_set

        return [VisitPlate(str(each.number), partial(draw_plate, each)) for each in plate_set(seed)]
    if visit.study.screening == Study.Screening.UPLOADED:
        own = list(visit.study.plates.order_by("pk").values_list("answer", "image"))
        random.Random(seed).shuffle(own)
        names = [name for _, name in own]
        return [VisitPlate(answer, partial(_padded, name, names, seed)) for answer, name in own]
    return []


def _padded(name: str, names: list[str], seed: int) -> bytes:
    """As long as the longest of the files, so that its size does not say which one it is.

    Decoders stop at a PNG's end, and the noise after it does not shrink in transit.
    """
    png = read_file(name)
    return png + random.Random(seed).randbytes(max(map(_size_of, names)) - len(png))


@lru_cache(maxsize=1024)
def _size_of(name: str) -> int:
    return len(read_file(name))


def plate_picture(visit: Visit, number: int) -> bytes:
    """Plates are numbered from 1."""
    if visit.step != Visit.Step.SCREENING:
        raise RefusalError(Reason.WRONG_STEP)
    plates = plates_of(visit)
    if not 1 <= number <= len(plates):
        raise RefusalError(Reason.NO_SUCH_ITEM)
    return plates[number - 1].picture()


def passes(visit: Visit, answers: list[str]) -> bool:
    plates = plates_of(visit)
    if len(answers) != len(plates):
        raise RefusalError(Reason.WRONG_COUNT)
    right = sum(
        _digits(answer) == _digits(plate.answer)
        for answer, plate in zip(answers, plates, strict=True)
    )
    return right >= min(visit.study.pass_mark or len(plates), len(plates))


def _digits(text: str) -> list[int]:
    """Whatever keyboard they were typed on, and whatever was typed between them."""
    return [unicodedata.decimal(character) for character in text if character.isdecimal()]
