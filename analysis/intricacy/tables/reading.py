"""From files to ratings or scores, by way of a description that says what they hold."""

import warnings
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.groups import Codes, Floats, Mask
from intricacy.scoring.ratings import Ratings
from intricacy.tables import derived, doubts, headers, proposing, ratings, roles, rows, tools
from intricacy.tables.description import ROLES, Description, UnsettledError, Way
from intricacy.tables.joining import Sources, read_files
from intricacy.tables.readers import ScoreTable, distinct_rows, groups_of
from intricacy.tables.summary import PREVIEW_ROWS, LeftOut, Preview, Summary
from intricacy.tables.table import Origin, Table, Warn, listing
from intricacy.tables.values import Values

Wanted = Literal["ratings", "scores", "either"]

_EXCLUDED = "the participant is excluded"
_EXPECTED = (*headers.PARTICIPANT, *headers.IMAGE, *headers.RATING)


@dataclass(eq=False)
class Reading:
    """As much as could be understood. There is either a `problem`, or a `summary` and values."""

    description: Description  # what was stated, and what was proposed so far
    preview: Preview = field(default_factory=Preview)
    problem: InputError | None = None
    summary: Summary | None = None
    ratings: Ratings | None = None
    scores: dict[str, float] | None = None
    groups: dict[str, str] = field(default_factory=dict)  # image: its cell under `group`
    is_simulated: bool = False  # as the export of a simulated study says
    notes: list[str] = field(default_factory=list)  # whatever was passed over

    def checked(self, warn: Warn) -> "Reading":
        """Raise the problem, if there is one. Otherwise tell `warn` the notes."""
        if self.problem:
            raise self.problem
        for note in self.notes:
            warn(note)
        return self


def understand(
    sources: Sources, stated: Description | None = None, wanted: Wanted = "ratings"
) -> Reading:
    """Read files or folders, and propose whatever is not stated. Bad input raises nothing."""
    reading = Reading(stated or Description())
    try:
        _read(reading, sources, wanted)
    except InputError as error:
        reading.problem = error
        for way in getattr(error, "ways", ()):
            if way.part == "sheet" and way.choices:
                reading.preview = Preview(sheets=way.choices)
    return reading


def read_ratings(source: Sources, warn: Warn = warnings.warn, **stated: Any) -> Ratings:
    """The ratings in files or folders. The keywords are parts of a `Description`."""
    found = understand(source, Description(**stated)).checked(warn).ratings
    assert found is not None
    return found


def read_score_table(
    source: Sources,
    warn: Warn = warnings.warn,
    *,
    image: str | None = None,
    score: str | None = None,
    sheet: str | None = None,
) -> ScoreTable:
    """Each image's score and group. The keywords name what differs from the usual headers."""
    reading = understand(source, Description(sheet=sheet, image=image, score=score), "scores")
    if isinstance(reading.problem, UnsettledError):
        raise reading.problem.only("image", "score", "sheet")
    scores, summary = reading.checked(warn).scores, reading.summary
    assert scores is not None
    assert summary
    return ScoreTable(scores, reading.groups, "\n".join(summary.lines()))


def read_scores(source: Sources, warn: Warn = warnings.warn) -> dict[str, float]:
    """Each image's score, from the columns `image` and `score`, in the file's order."""
    return read_score_table(source, warn).scores


def _read(reading: Reading, sources: Sources, wanted: Wanted) -> None:
    stated, warn = reading.description, reading.notes.append
    expected = [name for role in ROLES if (name := getattr(stated, role))]
    expected += (*headers.IMAGE, "score") if wanted == "scores" else (*_EXPECTED, *tools.MARKS)
    table = read_files(sources, expected, stated, warn)
    own = table.called
    reading.preview = _preview(table)  # in case the tool's columns cannot be derived
    tool = tools.recognise(table) if wanted != "scores" else None
    table = derived.with_files(table)
    table = tool.derive(table) if tool else table
    reading.preview = _preview(table)
    if simulated := roles.named(table, ["simulated"]):
        reading.is_simulated = any(cell.lower() in rows.TRUE for cell in table[simulated].distinct)
    reading.description = stated = proposing.resolved(table, stated)

    if wanted == "scores" or (wanted == "either" and proposing.holds_scores(table, stated)):
        reading.description = proposing.propose_scores(table, stated)
    else:
        reading.description = tool.propose(table, stated) if tool else stated
        reading.description = proposing.propose_ratings(table, reading.description)
    described = reading.description
    if (described.layout == "scores") != (described.score is not None):
        way = Way("score" if described.score else "layout", "go on", is_mistaken=True)
        raise UnsettledError(f"{table.name} cannot be read both as ratings and as scores.", way)
    proposing.check_applying(table, described)
    if derived.ROW in (described.participant, described.image):
        table = derived.with_rows(table, in_each_file=described.image == derived.ROW)

    if described.participant:
        table = _with_whole_ids(table, described.participant)
    dropped = _dropped(table, described)
    kept = rows.without(table, dropped)
    later: list[str] = []  # said after the rows that were left out first
    if described.layout == "scores":
        used, counts = _take_scores(reading, kept, later.append)
    else:
        used, counts = _take_ratings(reading, kept, tool, later.append)
    described = reading.description
    left_out = [_left_out(table, mask, reason, reading) for mask, reason in dropped]
    if described.exclude and not described.participant:  # they had columns, and no rows
        left_out.append(LeftOut(_EXCLUDED, 0, described.exclude))
    reading.notes += later
    roles_taken = {role: name for role in ROLES if (name := getattr(described, role))}
    if reading.groups:
        roles_taken["group"] = table.called[table.require("group")]
    taken = {*roles_taken.values(), *described.columns}
    left = [n for n in own if n not in taken and n in table.called and any(table[n].distinct)]
    if left and described.columns:
        warn(f"{table.name}: not read as ratings: {listing(left, 12)}.")
    origins = _origins(table, used, described, warn)
    assert described.layout
    reading.summary = Summary(
        files=[origin.file for origin in origins],
        formats=list(dict.fromkeys(map(_format, origins))),
        tool=tool.name if tool else None,
        layout=described.layout,
        roles=roles_taken,
        columns=described.columns,
        columns_left=left,
        labels=dict(described.labels),
        left_out=left_out,
        **counts,
    )
    if len(sheets := {origin.sheet for origin in table.origins}) == 1:
        reading.description = replace(described, sheet=sheets.pop())


def _preview(table: Table) -> Preview:
    first = [[c.cell(row) for c in table.columns] for row in range(min(PREVIEW_ROWS, len(table)))]
    return Preview(table.origins[0].sheets, table.called, table.titles, first)


def _with_whole_ids(table: Table, name: str) -> Table:
    """pandas saves 7 as 7.0 in a column with a gap. Where both occur, they are one person."""
    people = table[name]
    if not (floats := [cell for cell in people.distinct if cell.endswith(".0")]):
        return table
    known = set(filter(str.isdecimal, people.distinct))
    whole = {cell: cell[:-2] for cell in floats if cell[:-2] in known}
    merged = people.map(lambda cell: whole.get(cell, cell))
    return replace(table, columns=[merged if c is people else c for c in table.columns])


def _dropped(table: Table, described: Description) -> list[tuple[Mask, str]]:
    """The rows that are left out, each under its first reason."""
    reasons = list(rows.failures(table, described))
    if described.exclude and described.participant:
        people = table[described.participant]
        ratings.check_known(described.exclude, list(filter(None, people.distinct)))
        excluded = people.test(set(described.exclude).__contains__)
        reasons.insert(0, (excluded, _EXCLUDED))
    dropped, gone = [], np.zeros(len(table), dtype=bool)
    for mask, reason in reasons:
        if (mask := mask & ~gone).any():
            dropped.append((mask, reason))
            gone |= mask
    return dropped


def _left_out(table: Table, mask: Mask, reason: str, reading: Reading) -> LeftOut:
    people: list[str] = []
    column = reading.description.participant
    if reading.ratings and column and f"'{column}'" not in reason:  # Total is no person
        counted = {"", *reading.ratings.participants}
        people = [name for name in table[column].take(mask).distinct if name not in counted]
    who = f" No ratings remain of {listing(people, 20)}." if people else ""
    reading.notes.append(table.note(np.flatnonzero(mask), f"left out, as {reason}.{who}"))
    return LeftOut(reason, int(mask.sum()), people)


def _take_ratings(
    reading: Reading, table: Table, tool: tools.Tool | None, warn: Warn
) -> tuple[Codes, dict[str, Any]]:
    if reading.description.layout == "long":
        taken = ratings.long_ratings(table, reading.description, warn)
    else:
        name, is_survey = (tool.name, tool.is_survey) if tool else (None, False)
        taken = ratings.wide_ratings(table, reading.description, name, is_survey, warn)
    reading.description, table = taken.described, taken.table
    reading.ratings = found = ratings.checked(taken, warn)
    if taken.described.image:
        reading.groups = groups_of(table, taken.described.image, taken.described.participant)
    if tool and tool.is_survey and (finished := roles.named(table, ["finished"])):
        unfinished = rows.having(table[finished], ["0"]) | rows.having(table[finished], ["false"])
        if unfinished.any():
            warn(table.note(np.flatnonzero(unfinished), "not finished, but the ratings count."))
    counts = _counts(found.images, found.value, taken.gaps)
    return table.origin, counts | {"participants": len(found.participants)}


def _take_scores(reading: Reading, table: Table, warn: Warn) -> tuple[Codes, dict[str, Any]]:
    described = reading.description
    image, values = table.place(described.image or ""), Values(table, described)
    scores = values.of(table.place(described.score or ""))
    values.check_used()
    if (gaps := np.isnan(scores)).all():
        raise InputError(f"{table.name}: every row has no score.")
    if gaps.any():
        warn(table.note(np.flatnonzero(gaps), "left out, with no score."))
    table, scores = table.take(~gaps), scores[~gaps]
    doubts.check_values(table, np.arange(len(table)), scores, described)
    places = distinct_rows(table, image, list(range(len(table))), scores.tolist(), warn)
    reading.scores = {name: float(scores[row]) for name, row in places.items()}
    if (group := table.find("group")) is not None and group != image:
        labels = table.text(group)
        grouped = np.flatnonzero(table.columns[group].test(bool)).tolist()
        first = distinct_rows(table, image, grouped, labels, lambda _: None)
        reading.groups = {name: labels[row] for name, row in first.items()}
    counts = _counts(list(places), scores[list(places.values())], int(gaps.sum()))
    return table.origin, counts | {"participants": 0}


def _counts(images: Collection[str], values: Floats, gaps: int) -> dict[str, Any]:
    return {
        "images": len(images),
        "examples": list(images)[:3],
        "values": len(values),
        "low": float(values.min()),
        "high": float(values.max()),
        "gaps": gaps,
    }


def _origins(table: Table, used: Codes, described: Description, warn: Warn) -> list[Origin]:
    """The files that gave values. One whose ratings have another header stops the reading."""
    if len(table.origins) == 1:
        return table.origins
    gave = np.bincount(used, minlength=len(table.origins)) > 0
    if not gave.all():
        idle = table.take(~gave[table.origin])
        rival = roles.named(idle, (*headers.RATING[:3], *headers.PERHAPS_RATING))
        is_own = rival and not any(table[rival].take(gave[table.origin]).distinct)
        has_images = described.rating and any(idle[described.image or ""].distinct)
        if rival and is_own and has_images and roles.holds_answers(idle[rival]):
            raise idle.error(
                idle[rival].test(bool).argmax(),
                f"the ratings are under '{rival}', and in other files under "
                f"'{described.rating}'. Give the column one name in all files.",
            )
        names = idle[derived.FILE].distinct
        warn(f"Files that gave nothing ({len(names):,}): {listing(names, 10)}.")
    return [origin for origin, is_used in zip(table.origins, gave, strict=True) if is_used]


def _format(origin: Origin) -> str:
    if origin.sheet:
        return (
            f"{origin.kind}, {'variable' if origin.kind == 'MATLAB' else 'sheet'} '{origin.sheet}'"
        )
    return f"{origin.kind} in {origin.encoding}" if origin.encoding else origin.kind
