"""Find a table's header: under a title, over two or three rows, or not there at all."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, compress, pairwise, zip_longest
from typing import NamedTuple

from intricacy.errors import InputError
from intricacy.tables import headers
from intricacy.tables.description import UnsettledError, Way
from intricacy.tables.grid import TOP_ROWS, Grid, Lines
from intricacy.tables.names import file_in, is_file
from intricacy.tables.numbers import is_gap, is_number
from intricacy.tables.table import squashed

Line = Sequence[str]

_NAMING = set(map(squashed, (*headers.IMAGE, *headers.PARTICIPANT)))
_SURVEY = set(map(squashed, headers.SURVEY))


class Heading(NamedTuple):
    names: list[str]
    titles: list[str]
    row: int  # counted from 1; 0 if there is no header
    above: int  # rows before it
    end: int  # rows before the data


def likeliest(top: Lines, keys: set[str]) -> tuple[int, int]:
    """The likeliest header's place among the lines, and how many of the expected names it has."""
    lines = list(dict.fromkeys(map(tuple, top)))  # files that were run together repeat their header
    expected = {cell for cell in set().union(*lines) if squashed(cell[:200]) in keys}
    found = [[(c, cell) for c, cell in enumerate(line) if cell in expected] for line in lines]
    # Further down a column, a name is a value: "complexity" under "question", say.
    count = Counter(place for places in found for place in places)
    widths = [_width(line) for line in lines]
    known = [
        sum(count[place] == 1 for place in places) if width else 0
        for places, width in zip(found, widths, strict=True)
    ]
    if any(known):
        best = max(range(len(lines)), key=lambda row: (known[row], widths[row]))
    else:  # a title is narrower than most rows, and a row with a remark is wider
        usual = sorted(filter(None, widths)) or [0]
        best = next((r for r, w in enumerate(widths) if w > usual[len(usual) // 2] * 0.6), 0)
    return (list(map(tuple, top)).index(lines[best]), known[best]) if lines else (0, 0)


def find_heading(name: str, grid: Grid, keys: set[str], stated: int | None) -> Heading:
    top = [list(map(str.strip, line)) for line in grid.top]
    if grid.header_row is not None:
        if stated not in (None, grid.header_row):
            way = Way("header_row", "go on", is_mistaken=True)
            raise UnsettledError(f"{name} is a {grid.kind} file, which has no rows to skip.", way)
        names = top[0] if grid.header_row else []
        return Heading(names, list(grid.titles), grid.header_row, 0, grid.header_row)
    if stated == 0 or not top:
        return Heading([], [], 0, 0, 0)
    if stated and stated > len(top):
        raise InputError(f"{name} has no row {stated} among its first {TOP_ROWS}.")
    if (survey := _survey_heading(top)) and stated in (None, survey.row):
        return survey
    row, known = (stated - 1, 1) if stated else likeliest(top, keys)
    before, line, after = ([[], *top, []])[row : row + 3]
    if _is_split(line, after):
        return Heading(_joined(line, after), [], row + 1, row, row + 2)
    if _is_split(before, line) or _is_spanned(before, line):
        return Heading(_joined(before, line), [], row + 1, row - 1, row + 1)
    if not known and _is_data(name, line, top[row + 1 :], row + 1):
        return Heading([], [], 0, row, row)
    return Heading(line, [], row + 1, row, row + 1)


def _width(line: Line) -> int:
    """Up to the last filled cell. A lone cell is a title, and has none."""
    filled = list(compress(range(len(line)), map(str.strip, line)))
    return filled[-1] + 1 if len(filled) > 1 else 0


def _survey_heading(top: Lines) -> Heading | None:
    """Qualtrics writes IDs, then the questions, then ImportIds. People delete any of the three."""
    ids = next((r for r, line in enumerate(top) if "".join(line[:3]).count('{"ImportId"')), None)
    ids = ids or next((r for r, line in enumerate(top) if "{'ImportId'" in "".join(line[:3])), None)
    marked = (r for r, line in enumerate(top) if len(_SURVEY & set(map(squashed, line[:30]))) > 2)
    row = next(marked, None if ids is None else max(ids - 2, 0))
    if row is None:
        return None
    names, after = top[row], top[row + 1] if row + 1 < len(top) else []
    end = max(row, ids or 0) + 1
    if row and top[row - 1][:2] == ["V1", "V2"]:  # before 2017, its own columns had such IDs
        pairs = zip_longest(top[row - 1], names, fillvalue="")
        names = list(map(_spaced, names))
        merged = [title if re.fullmatch(r"V\d+", key) else key for key, title in pairs]
        return Heading(merged, list(names), row + 1, row - 1, end)
    own = [cell for key, cell in zip(names, after, strict=False) if squashed(key) in _SURVEY]
    if ids == row + 2 or (own and all(own) and not re.search(r"\d|ImportId", "".join(own))):
        titles = list(map(_spaced, after)) if "ResponseSet" in names else list(after)
        return Heading(list(names), titles, row + 1, row, max(end, row + 2))
    return Heading(list(names), [], row + 1, row, end)


def _spaced(title: str) -> str:
    """The older exports join a question and its row with a bare hyphen."""
    return re.sub(r"^(.* [^ -]+)-(?=\S)", r"\1 - ", title) if file_in(title[-300:]) else title


def _is_split(upper: Line, lower: Line) -> bool:
    """Whether the column of names is headed in the upper row, and the others need the lower one."""
    pairs = [pair for pair in zip_longest(upper, lower, fillvalue="") if any(pair)]
    count = Counter(upper)
    if not _width(upper) or list(upper) == list(lower):
        return False
    above, below = next((pair for pair in pairs if squashed(pair[0]) in _NAMING), pairs[0])
    if below not in ("", above):
        return False
    return sum(bool(below) and (not above or count[above] > 1) for above, below in pairs) > 1


def _is_spanned(upper: Line, lower: Line) -> bool:
    """Whether the lower row repeats its names, under each of the upper row's."""
    names = list(filter(None, lower))
    return bool(_width(upper)) and len(set(names)) < len(names) - 1 and not is_number(names[-1])


def _spanning(before: str, cell: str) -> str:
    """Merged cells are saved as the first, and then empty ones."""
    return cell or before


def _joined(upper: Line, lower: Line) -> list[str]:
    padded = [*upper, *[""] * (len(lower) - len(upper))]
    spans = accumulate(padded, _spanning)
    triples = zip_longest(padded, spans, lower, fillvalue="")
    count = Counter(lower)
    needs_both = any(count[cell] > 1 for cell in lower if cell) or any(map(file_in, upper))
    return [
        f"{span} - {below}" if needs_both and below and span not in ("", below) else below or above
        for above, span, below in triples
    ]


def _is_data(name: str, line: Line, rest: Lines, row: int) -> bool:
    """Whether the first row is like those under it."""
    rest = [other for other in rest if any(other)]
    if not rest or not any(map(is_number, line)):
        return False
    for above, below in zip(line, rest[0], strict=False):
        kinds = {(is_number(cell), is_file(cell)) for cell in (above, below) if not is_gap(cell)}
        if len(kinds) > 1 or (not above and not is_gap(below) and not is_number(below)):
            return False
    if any(map(is_file, line)):
        return True
    # A header may be made of numbers too: those of the participants, or of the images.
    numbers = [int(cell) for cell in line if cell.isdecimal() and len(cell) < 20]
    if len(set(numbers)) < max(2, sum(map(is_number, line))):
        return True
    under = (cell for other in rest for cell in other[1:] if cell.isdecimal() and len(cell) < 20)
    if min(numbers) > max(map(int, under), default=100):
        return False
    if len(numbers) < 3 or any(after != before + 1 for before, after in pairwise(numbers)):
        return True
    if len(numbers) > 10 or not is_number(line[0]):
        return False
    raise UnsettledError(
        f"{name}: row {row} could be a header of numbers, or ratings.",
        Way("header_row", "read it as the header", [str(row)]),
        Way("header_row", "read it as ratings", ["0"]),
    )
