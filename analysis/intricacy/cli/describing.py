"""The options that describe a table, which `scores` and `report` share, and their messages."""

import inspect
import shlex
from collections.abc import Callable
from enum import StrEnum
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from intricacy.cli.options import say
from intricacy.errors import InputError

if TYPE_CHECKING:
    from intricacy.tables import Description, Reading, Way
    from intricacy.tables.reading import Wanted

_FLAGS = {
    **{role: f"--{role}-column" for role in ("participant", "image", "rating", "score", "ignore")},
    "exclude": "--exclude-participant",
    "header_row": "--header-row",
    "labels": "--label",
    "unless": "--where",
}


class Layout(StrEnum):
    LONG = "long"
    IMAGES_IN_ROWS = "images-in-rows"
    PARTICIPANTS_IN_ROWS = "participants-in-rows"


class Repeats(StrEnum):
    RETEST = "retest"
    SEPARATE = "separate"


def _option(text: str, metavar: str | None = None) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Reading the table")


def _description(
    participant_column: Annotated[str | None, _option("Who rated.", "NAME")] = None,
    image_column: Annotated[str | None, _option("What they rated.", "NAME")] = None,
    rating_column: Annotated[str | None, _option("The rating, in a long table.", "NAME")] = None,
    columns: Annotated[
        list[str] | None, _option("A wide table's ratings. * stands for any text.", "PATTERN")
    ] = None,
    ignore_column: Annotated[
        list[str] | None, _option("A column of a wide table that holds no ratings.", "NAME")
    ] = None,
    where: Annotated[
        list[str] | None, _option("Read only such rows. != leaves them out.", "COLUMN=VALUE")
    ] = None,
    exclude_participant: Annotated[list[str] | None, _option("Leave someone out.", "NAME")] = None,
    missing: Annotated[list[str] | None, _option("A code for 'not rated'.", "CODE")] = None,
    label: Annotated[
        list[str] | None, _option("The number of an answer in words.", "TEXT=NUMBER")
    ] = None,
    scale: Annotated[
        tuple[float, float] | None, _option("The lowest and highest possible rating.", "LOW HIGH")
    ] = None,
    repeats: Annotated[Repeats | None, _option("What it means that a name comes again.")] = None,
    layout: Annotated[Layout | None, _option("What the rows are, as for a bare matrix.")] = None,
    sheet: Annotated[str | None, _option("A sheet, or a MATLAB variable.", "NAME")] = None,
    header_row: Annotated[int | None, _option("The header's row; 0 if it has none.", "N")] = None,
    encoding: Annotated[str | None, _option("That of a text file, such as cp1250.", "NAME")] = None,
) -> "Description":
    from intricacy.tables import Description

    conditions: dict[bool, dict[str, list[str]]] = {False: {}, True: {}}
    for condition in where or ():
        column, sign, value = condition.partition("=")
        if not sign or not column.removesuffix("!"):
            raise InputError(f"--where takes COLUMN=VALUE or COLUMN!=VALUE, not '{condition}'.")
        conditions[column.endswith("!")].setdefault(column.removesuffix("!"), []).append(value)
    return Description(
        sheet=sheet,
        encoding=encoding,
        header_row=header_row,
        layout=layout.value if layout else None,
        participant=participant_column,
        image=image_column,
        rating=rating_column,
        columns=columns or (),
        ignore=ignore_column or (),
        where=conditions[False],
        unless=conditions[True],
        exclude=exclude_participant or (),
        repeats=repeats.value if repeats else None,
        missing=missing or (),
        labels=dict(map(_label, label or ())),
        scale=scale,
    )


def _label(given: str) -> tuple[str, float]:
    from intricacy.tables.description import label_of

    try:
        return label_of(given)
    except ValueError:
        raise InputError(f"--label takes TEXT=NUMBER, not '{given}'.") from None


def describing(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command these options, in place of its parameter `stated`."""
    options = inspect.signature(_description).parameters
    own = [p for p in inspect.signature(command).parameters.values() if p.name != "stated"]

    @wraps(command)
    def with_options(**given: Any) -> None:
        stated = _description(**{name: given.pop(name) for name in options})
        command(**given, stated=stated)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own, *options.values())]
    with_options.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    with_options.__annotations__ = {p.name: p.annotation for p in parameters}
    return with_options


def read(paths: list[Path], stated: "Description", wanted: "Wanted") -> "Reading":
    """Say what was read, and what was passed over."""
    from intricacy.tables import understand

    reading = understand(paths, stated, wanted)
    for line in reading.summary.lines() if reading.summary else ():
        say(line)
    return reading.checked(say)


def worded(error: Exception) -> str:
    """The message, with any way on as the option to give."""
    in_words = getattr(error, "worded", None)
    return str(in_words(_as_flag) if in_words else error)


def _as_flag(way: "Way") -> str:
    flag = _FLAGS.get(way.part, f"--{way.part}")
    if way.is_mistaken:
        return f"correct {flag} or leave it out"
    placeholder = {"scale": "LOW HIGH", "columns": "PATTERN"}.get(way.part, "NAME")
    choices = [f"{flag} {shlex.quote(choice)}" for choice in way.choices[:6]]
    return "give " + (" or ".join(choices) or f"{flag} {placeholder}")
