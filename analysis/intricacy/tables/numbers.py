"""Numbers as people write them, with a decimal point or a decimal comma."""

import math
import re
from collections.abc import Callable, Collection

MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "undefined", "#null!", ".", "-"}
LARGEST = 1e100  # squares and their sums stay finite

_NUMBER_LIKE = re.compile(r"\W*\d[\d\s.,eE+-]*")
_ORDINARY = re.compile(r"-?\d{1,20}(?:\.(?:\d{4,}|\d\d?))?", re.ASCII)  # has just one meaning
_PLAIN = re.compile(r"[+-]?(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][+-]?\d+)?")
_EITHER = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")  # 1,234 is about one, or about a thousand
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\s])\d{3}(?:\1\d{3})*(?:(?!\1)[.,]\d+)?")


def is_number_like(cell: str) -> bool:
    """Whether the cell was meant as a number, even if it does not parse as one."""
    return bool(_NUMBER_LIKE.fullmatch(cell))


def is_number(cell: str) -> bool:
    """Whether the cell is a number with one decimal mark or the other. A date is none."""
    text = cell.strip().replace("\N{MINUS SIGN}", "-")
    return bool(_PLAIN.fullmatch(text) or _GROUPED.fullmatch(text))


def is_gap(cell: str) -> bool:
    return cell.strip().lower() in MISSING


def decimal_marks(cells: Collection[str]) -> set[str]:
    """The marks that some of these cells use in a way that can only be decimal."""

    def is_decimal(text: str) -> bool:
        return bool(_PLAIN.fullmatch(text) and not _EITHER.fullmatch(text))

    return {
        mark for mark in ".," if any(is_decimal(cell.strip()) for cell in cells if mark in cell)
    }


def parse_number(cell: str, marks: Callable[[], set[str]]) -> float:
    """The cell's number, or NaN if it is empty. `marks` gives the rest of the table's habit."""
    if _ORDINARY.fullmatch(cell):
        return float(cell)
    text = cell.strip().lower().replace("\N{MINUS SIGN}", "-")
    if text in MISSING:
        return math.nan
    if either := _EITHER.fullmatch(text):
        mark, habit = either[1], marks()
        if habit == {"."} and mark == ",":
            text = text.replace(",", "")
        elif (habit == {","}) != (mark == ","):
            raise ValueError(
                "could have decimals or thousands. Write numbers without a thousands separator, "
                "and with one decimal mark throughout, or save the table as XLSX"
            )
    elif not _PLAIN.fullmatch(text):
        if not (grouped := _GROUPED.fullmatch(text)):
            raise ValueError("is not a number")
        text = text.replace(grouped[1], "")
    value = float(text.replace(",", "."))
    if abs(value) > LARGEST:
        raise ValueError("is too large")
    return value
