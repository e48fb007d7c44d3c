"""What a file holds where, and the error that asks for a part which the file does not settle."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Literal, NamedTuple, Self

from intricacy.errors import InputError

Layout = Literal["long", "images-in-rows", "participants-in-rows", "scores"]
Repeats = Literal["retest", "separate"]
Conditions = Mapping[str, Sequence[str]]  # a column's name: some of its values

ROLES = ("participant", "image", "rating", "score", "trial", "time")  # parts that name a column
LAYOUTS: dict[Layout, str] = {
    "long": "a row for each rating",
    "images-in-rows": "a row for each image and a column for each participant",
    "participants-in-rows": "a row for each participant and a column for each image",
    "scores": "a score for each image",
}


@dataclass(frozen=True)
class Description:
    """A part that is left empty is proposed from the file."""

    sheet: str | None = None  # or a MATLAB variable
    encoding: str | None = None
    header_row: int | None = None  # counted from 1; 0 if there is no header
    layout: Layout | None = None

    participant: str | None = None
    image: str | None = None
    rating: str | None = None  # of a long table
    score: str | None = None  # of a table of scores
    trial: str | None = None  # the order of showing
    time: str | None = None  # in milliseconds, or in seconds under PsychoPy's `NAME.rt`
    columns: Sequence[str] = ()  # the ratings of a wide table; * stands for any text
    ignore: Sequence[str] = ()  # columns of a wide table that hold none

    where: Conditions = field(default_factory=dict)  # rows must meet all of these
    unless: Conditions = field(default_factory=dict)  # and none of these
    exclude: Sequence[str] = ()  # participants
    repeats: Repeats | None = None  # what it means that a name comes again

    missing: Sequence[str] = ()  # codes for "not rated"
    labels: Mapping[str, float] = field(default_factory=dict)  # an answer's text: its number
    scale: tuple[float, float] | None = None  # the lowest and highest possible rating

    def __post_init__(self) -> None:
        if self.layout is not None and self.layout not in LAYOUTS:
            raise InputError(f"The layout must be one of {', '.join(LAYOUTS)}.")
        if self.header_row is not None and self.header_row < 0:
            raise InputError("The header's row is counted from 1, and 0 means that there is none.")
        if self.scale and not -math.inf < self.scale[0] < self.scale[1] < math.inf:
            raise InputError("A scale needs both of its ends, with the lowest below the highest.")
        if not all(map(math.isfinite, self.labels.values())):
            raise InputError("The number of a label must be finite.")

    def to_json(self) -> dict[str, Any]:
        """The parts that are not empty, as JSON's types."""
        parts = {name: part for name, part in asdict(self).items() if part or part == 0}
        document: dict[str, Any] = json.loads(json.dumps(parts, default=list))
        return document

    @classmethod
    def from_json(cls, document: object) -> Self:
        from pydantic import TypeAdapter, ValidationError

        if isinstance(document, dict) and (unknown := document.keys() - vars(cls()).keys()):
            raise InputError(f"A description has no part '{min(unknown)}'.")
        try:
            return TypeAdapter(cls).validate_python(document)
        except ValidationError as error:
            first = error.errors()[0]
            if isinstance(cause := first.get("ctx", {}).get("error"), InputError):
                raise cause from None
            part = f"'s {first['loc'][0]}" if first["loc"] else ""
            raise InputError(f"The description{part} is not valid: {first['msg']}.") from None

    def filled(self, **proposed: Any) -> Self:
        """With the proposed parts added. What is here already stands."""
        parts = {name: part for name, part in proposed.items() if not getattr(self, name)}
        for name in {"where", "unless"} & proposed.keys():
            settled = {*self.where, *self.unless}
            added = {c: values for c, values in proposed[name].items() if c not in settled}
            parts[name] = {**getattr(self, name), **{c: v for c, v in added.items() if v}}
        return replace(self, **parts)


class Way(NamedTuple):
    """A way on: to achieve `purpose`, set this part of the description to one of `choices`."""

    part: str  # a field of `Description`; empty for plain advice, which `purpose` then holds
    purpose: str
    choices: Sequence[str] = ()  # as typed: COLUMN=VALUE for a condition. Empty if any will do.
    is_mistaken: bool = False  # the part was set to no effect: correct it, or leave it empty


def _as_keyword(way: Way) -> str:
    if way.is_mistaken:
        return f"correct `{way.part}` or leave it out"
    choices = " or ".join(map(repr, way.choices[:6]))
    return f"set `{way.part}`" + (f" to {choices}" if choices else "")


class UnsettledError(InputError):
    """The file can be read once more is said about it, or something else is."""

    def __init__(self, cause: str, *ways: Way) -> None:
        super().__init__(cause, *ways)
        self.cause, self.ways = cause, ways

    def __str__(self) -> str:
        return self.worded(_as_keyword)

    def worded(self, action: Callable[[Way], str]) -> str:
        """The message, in which `action` says how to set a part, such as "give --sheet One"."""
        ways = (f"To {w.purpose}, {action(w)}." if w.part else w.purpose for w in self.ways)
        return " ".join([self.cause, *ways])

    def only(self, *parts: str) -> "UnsettledError":
        """For a caller that cannot set the other parts."""
        return UnsettledError(self.cause, *(way for way in self.ways if way.part in ("", *parts)))


def no_effect(part: str, cause: str, *ways: Way) -> UnsettledError:
    return UnsettledError(cause, Way(part, "go on", is_mistaken=True), *ways)


def label_of(typed: str) -> tuple[str, float]:
    """An entry of `labels`, from TEXT=NUMBER. Raises `ValueError`."""
    text, _, number = typed.rpartition("=")
    return text.strip(), float(number)
