"""Numbers, lists and files, as they stand in a page."""

import math
from base64 import b64encode
from collections.abc import Iterable
from datetime import date

MEDIA_TYPES = {"svg": "image/svg+xml", "pdf": "application/pdf", "csv": "text/csv"}
MISSING = "\N{EN DASH}"


def number(value: float | None, digits: int = 2) -> str:
    if value is None or math.isnan(value):
        return MISSING
    return f"{value:z,.{digits}f}".replace("-", "\N{MINUS SIGN}")


def bounded(value: float | None, digits: int = 2) -> str:
    """A correlation or a probability, which goes without its leading zero."""
    return number(value, digits).replace("0.", ".", 1)


def significant(value: float | None, scale: float) -> str:
    """With the decimals that give three significant digits to a number as large as `scale`."""
    return number(value, max(2 - math.floor(math.log10(scale)), 0) if scale > 0 else 2)


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def part_of(part: int, whole: int, noun: str) -> str:
    if part == whole:
        return f"the only {noun}" if whole == 1 else f"all {counted(whole, noun)}"
    return f"{part:,} of the {counted(whole, noun)}"


def span(low_and_high: tuple[float, float]) -> str:
    low, high = (f"{round(end, 3):,g}".replace("-", "\N{MINUS SIGN}") for end in low_and_high)
    return low if low == high else f"{low} to {high}"


def day(value: date) -> str:
    return f"{value.day} {value:%B %Y}"


def percent(part: int, whole: int) -> str:
    share = 100 * part / whole
    # Rounding must not turn "a few" into none, or "nearly all" into all.
    if 0 < share < 0.5:
        return "<1%"
    return ">99%" if 99.5 <= share < 100 else f"{share:.0f}%"


def data_url(name: str, content: bytes) -> str:
    """A file as an address, so that a page can hold it."""
    return f"data:{MEDIA_TYPES[name.rpartition('.')[2]]};base64,{b64encode(content).decode()}"


def quoted(name: str) -> str:
    return f"“{name}”"


def series(items: Iterable[str], last: str = "and") -> str:
    *others, final = list(items) or [""]
    return f"{', '.join(others)} {last} {final}" if others else final
