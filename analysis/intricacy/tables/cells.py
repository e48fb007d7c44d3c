"""What a cell may hold, and the rule that keeps text from becoming a formula in a CSV file."""

import math
import re
from collections.abc import Iterable, Sequence
from datetime import date

import numpy as np

Plain = str | int | float | bool | None
Cell = Plain | date | np.generic
Rows = Iterable[Sequence[Cell]]

SIGN = r"[=+\-@]"
# A program that splits the file at semicolons or tabs ignores the quotes around a field. So a cell
# may also begin after one of those, or after a line break, and may shed spaces and quotes.
_CELL_START = r"((?:^|[;\t\r\n]) *+)"
# Text that already has apostrophes there gains one more, so that the rule can always be undone.
_FORMULA = rf"""(?=['" ]*+{SIGN})"""
_CONTROL = r"(?='*+[\t\r])"
_UNPROTECTED = re.compile(f"^{_CONTROL}|{_CELL_START}{_FORMULA}")
_PROTECTED = re.compile(f"^'{_CONTROL}|{_CELL_START}'{_FORMULA}")


def plain(cell: Cell) -> Plain:
    """The cell as a built-in type. NaN and infinities are empty, and dates are ISO 8601 text."""
    value = cell.item() if isinstance(cell, np.generic) else cell
    if isinstance(value, float) and not math.isfinite(value):
        return None
    return value.isoformat() if isinstance(value, date) else value


def protect(text: str) -> str:
    return _UNPROTECTED.sub(r"\1'", text)


def unprotect(text: str) -> str:
    return _PROTECTED.sub(r"\1", text) if "'" in text else text
