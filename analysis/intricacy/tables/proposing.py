"""Propose a table's layout and its columns of names, from its headers and cells."""

from dataclasses import replace

from intricacy.tables import headers, roles, rows
from intricacy.tables.derived import FILE, ROW
from intricacy.tables.description import LAYOUTS, Description, UnsettledError, Way, no_effect
from intricacy.tables.names import file_in, is_file
from intricacy.tables.numbers import is_number
from intricacy.tables.table import Table, listing, squashed, words

WHO = Way("participant", "name the column that tells who rated")
WHAT = Way("image", "name the column of the images")
HOW = Way("rating", "name the column of the ratings")
_WHICH_WAY = Way("layout", "say what its rows are", ["images-in-rows", "participants-in-rows"])
_WAYS = {
    "participant": WHO,
    "image": WHAT,
    "rating": HOW,
    "score": Way("score", "name the column of the scores"),
    "trial": Way("trial", "go on", is_mistaken=True),
    "time": Way("time", "go on", is_mistaken=True),
}
_ABOUT_PEOPLE = {"age", "gender", "sex", "email", "timestamp", "starttime", "submitdate"}
_ANY_ROWS = {"sheet", "encoding", "header_row", "layout", "where", "unless", "missing", "scale"}
_ANY_RATINGS = {*_ANY_ROWS, "labels", "exclude", "repeats"}
APPLYING = {
    "long": {*_ANY_RATINGS, "participant", "image", "rating", "trial", "time"},
    "images-in-rows": {*_ANY_RATINGS, "image", "columns", "ignore"},
    "participants-in-rows": {*_ANY_RATINGS, "participant", "columns", "ignore"},
    "scores": {*_ANY_ROWS, "image", "score"},
}


def resolved(table: Table, stated: Description) -> Description:
    """With each column under the name that the table has for it."""

    def called(name: str, way: Way) -> str:
        return name if name == ROW else table.called[table.place(name, way)]

    parts = {p: called(name, way) for p, way in _WAYS.items() if (name := getattr(stated, p))}
    for part in ("where", "unless"):
        merged: dict[str, list[str]] = {}
        for name, values in getattr(stated, part).items():
            merged.setdefault(called(name, Way(part, "go on", is_mistaken=True)), []).extend(values)
        parts[part] = merged  # type: ignore[assignment]
    resolved = replace(stated, **parts)  # type: ignore[arg-type]
    rows.check_conditions(table, resolved)
    return resolved


def check_applying(table: Table, described: Description) -> None:
    assert described.layout
    for part in sorted(described.to_json().keys() - APPLYING[described.layout]):
        cause = f"{table.name} has {LAYOUTS[described.layout]}, so an option does not apply."
        leave_out = Way("exclude", "leave out a participant", described.ignore)
        raise no_effect(part, cause, *[leave_out] * (part == "ignore"))


def holds_scores(table: Table, stated: Description) -> bool:
    if stated.layout or stated.score:
        return stated.layout in (None, "scores")
    if stated.to_json().keys() - APPLYING["scores"] or len(table.origins) > 1:
        return False
    people = (*headers.PARTICIPANT, *headers.PERHAPS_PARTICIPANT, "rating")
    return table.find("score") is not None and not roles.named(table, people)


def propose_scores(table: Table, stated: Description) -> Description:
    image = stated.image or roles.named(table, headers.IMAGE) or roles.image_column(table)
    numeric = [n for n in table.called if n != image and roles.holds_answers(table[n])]
    score = (
        stated.score
        or table.called[
            table.require(
                "score", way=_WAYS["score"]._replace(choices=roles.likely_scores(numeric))
            )
        ]
    )
    image = image or table.called[table.require("image", way=WHAT)]
    return stated.filled(
        layout="scores", image=image, score=score, unless=rows.summaries(table, image)
    )


def propose_ratings(table: Table, stated: Description) -> Description:
    """Everything but a wide table's columns of ratings."""
    described = stated.filled(unless=rows.not_included(table))
    described = described.filled(
        layout=described.layout or _layout(rows.meeting(table, described), described)
    )
    if described.layout == "long":
        return _long(table, described)
    by_image = described.layout == "images-in-rows"
    key = _key(table, by_image)
    described = described.filled(**{"image" if by_image else "participant": key})
    key = (described.image if by_image else described.participant) or ROW
    if key == ROW:
        return described
    marks = rows.summaries(table, key).get(key, [])
    marks += [cell for cell in table[key].distinct if cell.lower() in _ABOUT_PEOPLE]
    return described.filled(unless={key: marks})


def _layout(table: Table, stated: Description) -> str:
    person = stated.participant or roles.named(table, headers.PARTICIPANT)
    image = stated.image or roles.named(table, headers.IMAGE)
    if stated.rating or (person and image) or table.find("rating") is not None:
        return "long"
    if sum(map(bool, map(file_in, table.header + table.titles))) > 1 and not image:
        return "participants-in-rows"
    if not any(table.header[: table.place(FILE)]):
        raise UnsettledError(
            f"{table.name} has no header, so it does not tell what its rows are.",
            _WHICH_WAY,
            HOW._replace(purpose="read a row for each rating, with columns such as 'column 3'"),
        )
    is_by_person = bool(person)
    image = image or roles.image_column(table)
    person = person or roles.named(table, headers.PERHAPS_PARTICIPANT)
    answers = [name for name in roles.answer_columns(table) if name not in (person, image)]
    has_rating = roles.named(table, (*headers.RATING, *headers.PERHAPS_RATING))
    is_long = (person and image) or (has_rating and (person or len(table.origins) > 1))
    if is_long and (has_rating or len(answers) < 2 or _recurs(table, image)) and len(answers) < 30:
        return "long"
    if key := person if is_by_person else image or person:
        if _recurs(table, key) and len(answers) < 4 and not stated.repeats:
            if len(answers) < 2 or has_rating:
                return "long"
            raise looks_long(table, key)
        return "images-in-rows" if key == image else "participants-in-rows"
    first = table.columns[0].distinct
    across, down = roles.sound_like(table.header), roles.sound_like(first)
    has_traits = any(
        _ABOUT_PEOPLE.intersection([name, *map(name.removeprefix, headers.PARTICIPANT)])
        for name in map(squashed, table.header)
    )
    if (key := roles.named(table, ["id"])) and _recurs(table, key) and not stated.repeats:
        raise looks_long(table, key)
    if across > down or any(map(is_file, first)):
        return "images-in-rows"
    if across < down or has_traits:
        return "participants-in-rows"
    raise UnsettledError(
        f"{table.name} has no column named 'participant' or 'image'. Its columns are: "
        f"{listing(table.called[: table.place(FILE)], 12)}.",
        *(_WHICH_WAY, WHO, WHAT, HOW),
    )


def _recurs(table: Table, name: str | None) -> bool:
    """Whether, within a file, most names come again."""
    if not name:
        return False
    column = table[name]
    if len(table.origins) == 1:
        return len(column.distinct) * 2 <= len(table)
    return len(set((column.codes * len(table.origins) + table.origin).tolist())) * 2 <= len(table)


def looks_long(table: Table, key: str) -> UnsettledError:
    return UnsettledError(
        f"{table.name} looks like a long table, since the names under '{key}' recur.",
        *(WHO, WHAT, HOW),
        Way("repeats", "read it as a wide table with retests", ["retest"]),
    )


def _long(table: Table, described: Description) -> Description:
    person = described.participant or roles.named(table, headers.PARTICIPANT)
    person = person or roles.named(table, headers.PERHAPS_PARTICIPANT)
    image = described.image or roles.named(table, headers.IMAGE) or roles.image_column(table)
    image = image or table.called[table.require("image", way=WHAT)]
    if not person and _recurs(table, image):
        person = roles.named(table, ["id", "name"])
    if not person and len(table.origins) == 1:
        others = [name for name in table.called if name not in (image, FILE)]
        raise UnsettledError(
            f"{table.name} has no column named 'participant', or another that identifies people. "
            f"Its columns are: {listing([image, *others], 12)}.",
            WHO,
            Way("participant", "take the file as one person's", [FILE]),
            Way("score", "take a column of means as the images' scores"),
        )
    person = person or FILE
    described = described.filled(
        participant=person,
        image=image,
        rating=described.rating or _rating(table, {person, image}),
        unless=rows.practice(table),
    ).filled(unless=rows.summaries(table, person, image))
    return described.filled(
        trial=roles.named(table, headers.TRIAL), time=roles.named(table, headers.RESPONSE_MS)
    )


def _rating(table: Table, keys: set[str]) -> str:
    if (column := table.find(*headers.RATING)) is not None:
        return table.called[column]
    answers = [name for name in roles.answer_columns(table) if name not in keys]
    likely = roles.about_complexity(
        name
        for name in answers
        if {"complexity", *headers.RATING, *headers.PERHAPS_RATING}.intersection(words(name))
    )
    if len(likely) == 1:
        return likely[0]
    return table.called[table.require("rating", way=HOW._replace(choices=likely or answers))]


def _key(table: Table, by_image: bool) -> str:
    """The column that names a wide table's rows. Gender is none, even if no two are alike."""
    if by_image:
        usual = roles.named(table, headers.IMAGE) or roles.image_column(table)
    else:
        perhaps = roles.named(table, headers.PERHAPS_PARTICIPANT)
        is_filled = perhaps and all(table[perhaps].distinct)
        usual = roles.named(table, headers.PARTICIPANT) or (perhaps if is_filled else None)
    if usual:
        return usual
    for column, (cells, _) in enumerate(table.columns[: min(4, table.place(FILE))]):
        said = set(words(table.header[column]))
        is_text = any(cells) and not roles.holds_answers(table.columns[column])
        is_unique = len(cells) * len(table.origins) >= len(table) and all(cells)
        if said & {"id", "code", "name"} and len(said) < 4 and is_unique:
            return table.called[column]
        if is_text and not said & {*roles.TRAITS, *roles.TIMES, "email", "mail", "username"}:
            is_time = all(cell[:1].isdigit() and ":" in cell for cell in cells)
            if not is_time and (by_image or roles.sound_like(cells) or (is_unique and not column)):
                return table.called[column]
    is_index = not table.header[0] and any(table.header[1 : table.place(FILE)])
    return table.called[0] if is_index and all(map(is_number, table.columns[0].distinct)) else ROW
