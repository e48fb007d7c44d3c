"""Columns whose headers differ in one place ask one question, and that place names the image."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from intricacy.tables.names import file_in, is_file
from intricacy.tables.roles import QUESTIONS, TIMES
from intricacy.tables.table import Table, words

_GRID = re.compile(r"(.*?) ?\[([^\[\]]+)\]", re.DOTALL)  # Google Forms: Question [row]
# Qualtrics: 3_Q1 is Q1 in the third loop. SPSS and R put a letter before it.
LOOP = re.compile(r"(?:[AX](?=\d+_Q))?\d+(_.*[A-Za-z].*)")
_UNPACKED = re.compile(r"^(Answer(\.taskAnswers)?|responses?)\.(?=.+\.)")
_ASKED = "|".join(sorted(QUESTIONS | TIMES))
_SUFFIXED = re.compile(rf"(?i)(.+)([_. -](?:{_ASKED}))")
_PREFIXED = re.compile(rf"(?i)((?:{_ASKED})[_. -])(.+)")


class Family(NamedTuple):
    pattern: str  # with * for what differs
    members: dict[int, str]  # column: what stands there
    is_numbered: bool  # as img1 and img2 are, which need not be one question

    @property
    def has_files(self) -> bool:
        return all(map(is_file, self.members.values()))

    @property
    def is_question(self) -> bool:
        return not self.is_numbered or bool((QUESTIONS | TIMES).intersection(words(self.pattern)))


def matches(pattern: str, text: str) -> bool:
    """Only * is special, since questions have brackets and question marks."""
    first, *others = pattern.casefold().split("*")
    text = text.casefold()
    if not others or not text.startswith(first):
        return text == first
    text = text[len(first) :]
    for part in filter(None, others[:-1]):
        _, found, text = text.partition(part)
        if not found:
            return False
    return text.endswith(others[-1])


def families(table: Table, columns: Sequence[int]) -> list[Family]:
    """Each column joins the largest family that it fits."""
    found: defaultdict[tuple[str, bool], dict[int, str]] = defaultdict(dict)
    for column in columns:
        for pattern, part, is_numbered in _patterns(table.header[column], table.titles[column]):
            found[pattern, is_numbered][column] = part
    chosen, taken = [], set[int]()
    for (pattern, is_numbered), members in sorted(found.items(), key=lambda e: -len(e[1])):
        free = {column: part for column, part in members.items() if column not in taken}
        # What comes again under other IDs, as Beauty does in each image's matrix, is no image.
        is_rows = 1 < len(set(free.values())) <= len({table.header[c] for c in free}) / 2
        if len(free) > 1 and not (is_rows and not any(map(is_file, free.values()))):
            chosen.append(Family(pattern, free, is_numbered))
            taken.update(free)
    return chosen


def image_names(table: Table, columns: Sequence[int]) -> list[str]:
    """What the headers say without the question, where that tells the columns apart."""
    names = {c: file_of(table, c) or table.header[c] for c in columns}
    for family in families(table, columns):
        is_affix = _SUFFIXED.fullmatch(family.pattern) or _PREFIXED.fullmatch(family.pattern)
        if is_affix and len(family.members) < len(columns):  # as cat_complex is, beside cat_simple
            continue
        if not family.is_numbered and len(set(family.members.values())) == len(family.members):
            count = Counter(names.values())
            mine = Counter(names[column] for column in family.members)
            if all(count[part] == mine[part] for part in family.members.values()):
                names |= family.members
    return list(names.values())


def file_of(table: Table, column: int) -> str:
    return _file(table.header[column], table.titles[column])[1]


def _file(header: str, title: str) -> tuple[str, str]:
    """The header or title that mentions a file, and that file."""
    for text in filter(file_in, (header, title)):
        grid = _GRID.fullmatch(text)
        asked = _PREFIXED.fullmatch(text)
        parts = [
            *(asked.groups()[1:] if asked else ()),
            *(grid.groups() if grid else ()),
            *text.split(" - "),
        ]
        return text, _UNPACKED.sub("", next(filter(is_file, parts), file_in(text)).strip())
    return "", ""


def _patterns(header: str, title: str) -> list[tuple[str, str, bool]]:
    """Each way to take the column as one of several, the most telling first."""
    text, file = _file(header, title)
    if file:
        pattern = text.replace(file, "*")
        # Qualtrics may start a title with the column's own ID.
        return [(pattern if text == header else pattern.replace(header, "*"), file, False)]
    found = []
    text = title or header
    if grid := _GRID.fullmatch(text):
        stem = text[: grid.start(2)]
        found += [(f"{stem}*]", grid[2], False), (f"*[{grid[2]}]", grid[1], False)]
    elif len(parts := text.split(" - ")) > 1:
        found += [
            (" - ".join([*parts[:n], "*", *parts[n + 1 :]]), part, False)
            for n, part in enumerate(parts[:6])
        ]
    if loop := LOOP.fullmatch(header):
        found.append((f"*{loop[1]}", header, False))
    if title or "?" in header:
        found.append((text, header, False))  # the same question, asked again
    if suffixed := _SUFFIXED.fullmatch(header):
        found.append((f"*{suffixed[2]}", suffixed[1], False))
    if (prefixed := _PREFIXED.fullmatch(header)) and not prefixed[2].isdecimal():
        found.append((f"{prefixed[1]}*", prefixed[2], False))
    if title or "?" in header:
        found.append((re.sub(r"\d+", "*", text), header, True))
    elif not loop:  # Q3_1 and Q3_2 are rows of one question, and Q3_1 and Q4_1 may be
        numbers = list(re.finditer(r"\d+", header))[::-1][:3]
        found += [(f"{header[: n.start()]}*{header[n.end() :]}", header, True) for n in numbers]
    return found
