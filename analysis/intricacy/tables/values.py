"""From answers as they were saved, such as "1 - very simple", to ratings."""

import math
import re
from collections.abc import Collection, Iterable
from functools import cache, lru_cache

from intricacy.scoring.groups import Floats
from intricacy.tables.description import Description, Way, no_effect
from intricacy.tables.names import file_in
from intricacy.tables.numbers import is_gap, is_number
from intricacy.tables.table import Table, listing

_NUMBER = r"[+\-\N{MINUS SIGN}]?\d+(?:\.\d+)?"
_MARK = r"[-=:\N{EN DASH}\N{EM DASH}]"
_LABELLED = [
    re.compile(pattern, re.DOTALL)
    for pattern in (
        rf"\(?(?P<number>{_NUMBER}) *(?:{_MARK}|[(\n]|[.)] )\s*(?P<label>[^\W\d]{{2}}.*)",
        rf"(?P<number>{_NUMBER}) - (?P<label>.*[^\W\d].*)",
        rf"(?P<label>[^\W\d]{{2}}\D*?)(?:\(|\n|\s{_MARK}\s|[=:] ?)(?P<number>{_NUMBER})\)?",
    )
]
# With only a space between them, "Group 1" would pass too. So the label must sound like a scale's.
_LOOSE = re.compile(rf"(?P<number>{_NUMBER}) (\D+)|(\D+) (?P<last>{_NUMBER})")
_SCALE_WORD = re.compile(
    r"(?i)\b(very|not|extremely|somewhat|moderate|slightly|neither|neutral|simple|complex|low|high"
    r"|least|most|(dis)?agree|bad|poor|fair|good|excellent|stars?$)"
)
_NO_ANSWER = re.compile(
    r"(?i)n.?t (know|say|tell|rated|answer|seen|shown|load|applicable)|no (answer|response|opinion)"
    r"|\bn/a\b|missing|refused|skipped|prefer not"
)
_POLES = (
    *(("simple", "complex"), ("disagree", "agree"), ("low", "high"), ("bad", "good")),
    *(("unpleasant", "pleasant"), ("ugly", "beautiful"), ("unattractive", "attractive")),
)


def _worded_scales() -> Iterable[list[set[str]]]:
    """The usual scales in words, the shortest first. Each point has several wordings."""
    yield [{word} for word in ("bad", "poor", "fair", "good", "excellent")]
    for low, high in _POLES:
        middle = {"neutral", "neither", "medium", "moderate", "average"}
        middle |= {f"neither {low} nor {high}", f"neither {high} nor {low}"}
        ends = ("very ", "extremely ", "strongly ")
        for degrees in (
            *([ends, (inner,)] for inner in ("", "somewhat ", "fairly ", "rather ")),
            [ends, ("", "moderately "), ("somewhat ", "slightly ")],
        ):
            lower, upper = ([{d + pole for d in ds} for ds in degrees] for pole in (low, high))
            yield [*lower, middle, *upper[::-1]]
        steps = ("slightly", "moderately", "very", "extremely")
        none = {"not at all", f"not at all {high}", f"not {high} at all"}
        yield [none, *({step, f"{step} {high}"} for step in steps)]


_SCALES = sorted(_worded_scales(), key=len)
_WORDED = {word for scale in _SCALES for point in scale for word in point}


@lru_cache(10_000)
def split_label(cell: str) -> tuple[str, str]:
    """The number and the label of "1 - very simple", or nothing of any other cell."""
    if len(cell) > 200 or file_in(cell):
        return "", ""
    text = re.sub(r"<br ?/?>", "\n", cell)
    text = re.sub(r"<[^<>]*>", "", text).replace("\r", "").strip()
    for pattern in _LABELLED:
        if found := pattern.fullmatch(text):
            return found["number"], found["label"].strip(" \n)")
    if (loose := _LOOSE.fullmatch(text)) and _SCALE_WORD.search(label := loose[2] or loose[3]):
        return loose["number"] or loose["last"], label
    key = re.fullmatch(r"(?:\[')?(?:num_)?(\d+)(?:'\])?", text)  # as PsychoPy saves a key
    return (key[1], "") if key else ("", "")


@lru_cache(10_000)
def is_answer(cell: str) -> bool:
    """Whether the cell could be a rating."""
    return is_number(cell) or bool(split_label(cell)[0]) or cell.casefold() in _WORDED


def same_value(cell: str, wanted: str) -> bool:
    """Whether someone who typed `wanted` means this cell: 1 means 1.0, and "1 - yes" too."""
    forms = {cell.casefold(), *(part.casefold() for part in split_label(cell) if part)}
    return _canonical(wanted.strip().casefold()) in map(_canonical, forms)


def _canonical(text: str) -> str:
    return re.sub(r"(?<=\d)[.,]0{1,2}$", "", text).replace("\N{MINUS SIGN}", "-")


def propose_labels(cells: Collection[str]) -> dict[str, float]:
    """Numbers from 1 for answers in words, if they are the points of a usual scale."""
    texts = [cell for cell in cells if cell.casefold() in _WORDED]
    if not texts:
        return {}
    numbers = {split_label(cell)[0] or cell for cell in cells if is_answer(cell)} - set(texts)
    for scale in _SCALES:
        places = {t: n for t in texts for n, point in enumerate(scale, 1) if t.casefold() in point}
        if len(set(places.values())) < len(texts):
            continue
        if not numbers:
            return dict(sorted(places.items(), key=lambda entry: entry[1]))
        # Only the ends have words. The inner points must all occur, to show the scale's length.
        top = len(numbers) + 2
        if numbers == set(map(str, range(2, top))) and top in (5, 7, 9, 10):
            ends = {text: place for text, place in places.items() if place * 2 != len(scale) + 1}
            if len({place * 2 > len(scale) for place in ends.values()}) == len(texts):
                return {text: top if place * 2 > len(scale) else 1 for text, place in ends.items()}
    return {}


class Values:
    """Reads the cells of ratings as a description says, and notes which of its codes were used."""

    def __init__(self, table: Table, description: Description) -> None:
        self._table, self._description = table, description
        self._labels = {text.casefold(): number for text, number in description.labels.items()}
        self._read = cache(self._value)  # the columns of a wide table share their cells
        self._used: set[str] = set()

    def of(self, column: int) -> Floats:
        return self._table.numbers(column, self._read, self._ways)

    def check_used(self) -> None:
        for part in ("missing", "labels"):
            given = getattr(self._description, part)
            if unused := [f"'{text}'" for text in given if text.casefold() not in self._used]:
                raise no_effect(part, f"No rating of {self._table.name} is {listing(unused)}.")

    def _value(self, cell: str) -> float:
        for code in self._description.missing:
            if same_value(cell, code):
                self._used.add(code.casefold())
                return math.nan
        if (key := cell.casefold()) in self._labels:
            self._used.add(key)
            return self._labels[key]
        try:
            return self._table.number(cell)
        except ValueError:
            number, label = split_label(cell)
            if not number:
                raise
        if _NO_ANSWER.search(label):
            raise ValueError("looks like a code for no rating")
        return self._table.number(number)

    def _ways(self, cell: str) -> list[Way]:
        if is_number(cell) or is_gap(cell) or len(cell) > 80:
            return []
        return [
            Way("missing", "read it as not rated", [cell]),
            Way("labels", "give it a number", [f"{cell}=NUMBER"]),
        ]
