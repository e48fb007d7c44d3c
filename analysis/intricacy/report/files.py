"""Gather a report's findings from files."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from intricacy import models, tables
from intricacy.criteria import PAPER_CRITERIA, Tally, tally
from intricacy.criteria.files import read_codings, read_criteria
from intricacy.errors import InputError
from intricacy.images import NO_CHOICES, ImageError, Pixels, Reading, find_images, load_image
from intricacy.report.findings import Findings
from intricacy.report.modelled import Modelled
from intricacy.report.participants_file import read_participants
from intricacy.report.rated import Rated
from intricacy.scoring import DEFAULT_ESTIMATOR, OUTLIER_SD
from intricacy.tables import Warn

PICTURE_SIDE = 400  # more than any cell of the figure has


def findings_from_files(
    table: Path | Sequence[Path] | tables.Reading,
    *,
    images: Path | None = None,
    measures: Path | None = None,
    participants: Path | None = None,
    answers: Path | None = None,
    criteria: Path | None = None,
    title: str = "Complexity study",
    simulated: bool = False,
    estimator: str = DEFAULT_ESTIMATOR,
    outlier_sd: float = OUTLIER_SD,
    columns: Mapping[str, Any] | None = None,
    model: models.Kind = "pso",
    compare_deep: bool = False,
    seed: int = 0,
    max_side: int | None = None,
    reading: Reading = NO_CHOICES,
) -> Findings:
    """Analyse a table of ratings or of mean scores, with whichever other files there are.

    `columns` holds the parts of a `Description`. With both `images` and `measures`, the images
    are only depicted. Whatever is passed over in the files is in the findings' `notes`.
    """
    needs = models.Needs(embedding=compare_deep or model == "deep", max_side=max_side)
    if not measures:  # with them, the images are only depicted
        needs = replace(needs, reading=reading)
    notes: list[str] = []
    warn = notes.append
    if not isinstance(table, tables.Reading):
        stated = {name: value for name, value in (columns or {}).items() if value is not None}
        table = tables.understand(table, tables.Description(**stated), "either")
    table.checked(warn)
    rated = Rated.of(table.ratings, outlier_sd, estimator) if table.ratings else None
    scores = rated.by_image if rated else table.scores or {}
    findings = Findings(title, scores, simulated or table.is_simulated, rated, notes=notes)
    set_aside = {
        name: f"had been set aside ({rows.reason})"
        for rows in (table.summary.left_out if table.summary else ())
        for name in rows.participants
    }

    # The small files come first, so that a fault in one shows before the long work.
    if participants:
        if not rated:
            raise InputError("A table of participants needs their raw ratings, not mean scores.")
        flow, demographics, set_aside = read_participants(participants, rated, set_aside, warn)
        findings = replace(findings, flow=flow, demographics=demographics)
    findings = replace(findings, set_aside=Counter(set_aside.values()))
    if answers:
        findings = replace(findings, tally=_tally(answers, criteria, rated, warn))
    elif criteria:
        raise InputError("A table of criteria needs the answers to apply them to.")
    if images or measures:
        inputs, values = models.read_study(
            tables.ScoreTable(scores, table.groups),
            None if measures else images,
            measures,
            needs,
            warn,
        )
        findings = _with_model(findings, inputs, values.tolist(), model, seed)
    else:
        findings = replace(findings, why_no_model="They need the images, or a table of measures.")
    if images:
        findings = _with_pictures(findings, images, reading, warn)
    return replace(findings, notes=list(dict.fromkeys(notes)))


def _tally(answers: Path, criteria: Path | None, rated: Rated | None, warn: Warn) -> Tally:
    listed = read_criteria(criteria, warn) if criteria else PAPER_CRITERIA
    codings = read_codings(answers, listed, warn)
    counted = {person.participant for person in rated.retained} if rated else codings.keys()
    if others := [name for name in codings if name not in counted]:
        warn(f"Answers left out, as no scored ratings go with them: {tables.listing(others)}.")
    return tally((coding for name, coding in codings.items() if name in counted), listed)


def _with_model(
    findings: Findings, inputs: models.Inputs, scores: list[float], kind: models.Kind, seed: int
) -> Findings:
    # The report calls an image what the scores call it, with or without its extension.
    pairs = tables.match_names(findings.scores, inputs.names).pairs
    name_of = {image: name for name, image in pairs.items()}
    inputs = replace(inputs, names=[name_of.get(image, image) for image in inputs.names])
    try:
        fit = models.fit(inputs, scores, kind, seed)
    except InputError as error:
        return replace(findings, why_no_model=str(error))
    return replace(findings, modelled=Modelled(fit, inputs, models.compare(fit, inputs)))


def _with_pictures(findings: Findings, folder: Path, reading: Reading, warn: Warn) -> Findings:
    files = find_images([folder])
    pairs = tables.match_names(findings.scores, files).checked(warn)
    pictures: dict[str, Pixels] = {}
    findings = replace(findings, picture_of=pictures.__getitem__, pictured=frozenset(pairs))
    # A file that cannot be read makes way for another.
    while findings.pictured and (lacking := [n for n in findings.shown if n not in pictures]):
        for name in lacking:
            try:
                pictures[name] = load_image(files[pairs[name]], PICTURE_SIDE, reading)
            except ImageError as error:
                warn(f"Left out {pairs[name]}: {error}.")
                findings = replace(findings, pictured=findings.pictured - {name})
    return findings
