"""The agreement between two studies' scores for the images that both have."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from intricacy import models
from intricacy_web.reports.two_studies import Files, axis_label, ceiling_of
from intricacy_web.results import read
from intricacy_web.results.versions import is_measured
from intricacy_web.studies.models import Study

COLUMNS = ("images", "statistic", "value", "low", "high")


@dataclass(frozen=True)
class Agreed:
    agreement: "models.Agreement"
    ceiling: float | None  # what the two reliabilities allow, if both are of just these images
    files: Files


class Scored(NamedTuple):
    name: str
    group: str
    pixels: str
    original: str
    score: float
    thumbnail: str
    measures: dict[str, float]


def agreement_with(study: Study, other: Study) -> Agreed | None:
    """None if the two share too few images."""
    from intricacy.report import figures
    from intricacy.report.formats import bounded

    pairs = _pairs(_scored(study), _scored(other))
    if len(pairs) < models.MIN_PICTURES:
        return None
    ours, theirs = ([pair[side].score for pair in pairs] for side in (0, 1))
    inputs = models.Inputs.from_rows(
        [our.name for our, _ in pairs],
        [our.measures for our, _ in pairs],
        fingerprints=[our.thumbnail for our, _ in pairs],
    )
    groups = [our.group or their.group for our, their in pairs]
    found = models.agreement_of(replace(inputs, groups=groups), ours, theirs)

    title = f"r = {bounded(found.pearson.value)}"
    panel = figures.Panel(ours, axis_label("Score in", study), title=title)
    figure = figures.scatter(panel, theirs, axis_label("Score in", other))
    rows = [
        (found.images, name, estimate.value, estimate.low, estimate.high)
        for name, estimate in (("pearson", found.pearson), ("spearman", found.spearman))
    ]
    first, second = read.scoring(study), read.scoring(other)
    ceiling = None
    if first.images == second.images == found.images:
        ceiling = (ceiling_of(first) or 0) * (ceiling_of(second) or 0) or None
    return Agreed(found, ceiling, Files.of(study, "agreement-with", other, figure, COLUMNS, rows))


def _scored(study: Study) -> list[Scored]:
    images = study.stimuli.filter(is_measured(), scored__isnull=False).order_by("name")
    rows = images.values_list(
        *("name", "group", "fingerprint", "original", "scored__score"),
        *("measurement__fingerprint", "measurement__values"),
    )
    return list(map(Scored._make, rows))


def _pairs(ours: list[Scored], theirs: list[Scored]) -> list[tuple[Scored, Scored]]:
    """Images with the same pixels, from the same upload, or with the same name and look.

    The last two outlast a change of the size limit. A name alone, such as 1.jpg, proves nothing.
    """
    pairs = []
    for key in ("pixels", "original", "name"):
        by_key = {getattr(their, key): their for their in theirs}
        found = [(our, by_key[getattr(our, key)]) for our in ours if getattr(our, key) in by_key]
        if key == "name" and found:
            alike = models.look_alike(
                *([pair[side].thumbnail for pair in found] for side in (0, 1))
            )
            found = [pair for pair, is_alike in zip(found, alike, strict=True) if is_alike]
        pairs += found
        our_names, their_names = ({pair[side].name for pair in found} for side in (0, 1))
        ours = [our for our in ours if our.name not in our_names]
        theirs = [their for their in theirs if their.name not in their_names]
    return pairs
