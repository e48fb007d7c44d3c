"""Open a file as what it is, within the limits."""

import os
import re
from typing import IO

from intricacy.errors import InputError
from intricacy.tables import grid
from intricacy.tables.description import UnsettledError, Way, no_effect
from intricacy.tables.grid import Book, check_size

MOST_BYTES = 500_000_000
SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".json", ".sav", ".zsav", ".dta", ".mat")
# Among all encodings, one accent in a table of numbers is too little to go by.
ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1252", "cp1250", "cp1251", "cp932", "gb18030"),
)
_WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_SPSS = (b"$FL2", b"$FL3")
_STATA = re.compile(rb"<stata_dta>|[\x66-\x73][\x01\x02]\x01")
_MATLAB = re.compile(rb"MATLAB \d\.\d MAT-file")
_JSON = re.compile(rb'\s*\[\s*\{\s*"')


def open_book(name: str, file: IO[bytes], keys: set[str], encoding: str | None) -> Book:
    """`keys` are the expected headers, which tell a CSV file's separator."""
    content = _content(name, file)
    if not _is_binary(content):
        return Book.of(_text_grid(name, content, keys, encoding))
    if encoding:
        raise no_effect("encoding", f"{name} is no text file, so it needs no encoding.")
    if content.startswith(_WORKBOOK):
        from intricacy.tables.sheets import workbook

        return workbook(name, content)
    from intricacy.tables.packages import labelled_grid, matlab_book

    if _MATLAB.match(content):
        return matlab_book(name, content)
    return Book.of(labelled_grid(name, content, "SPSS" if content.startswith(_SPSS) else "Stata"))


def _is_binary(start: bytes) -> bool:
    return bool(start.startswith(_WORKBOOK + _SPSS) or _STATA.match(start) or _MATLAB.match(start))


def _content(name: str, file: IO[bytes]) -> bytes:
    """A file past a limit is refused before it is in memory. A pipe has to be read first."""
    size = 0
    if file.seekable():
        size = file.seek(0, os.SEEK_END)
        file.seek(0)
        if grid.MOST_CELLS < size <= MOST_BYTES and not _is_binary(file.read(100)):
            _count_cells(name, file)
        file.seek(0)
    if size > MOST_BYTES or len(content := file.read(MOST_BYTES + 1)) > MOST_BYTES:
        raise InputError(f"{name} is larger than {MOST_BYTES // 10**6} MB, the limit for a table.")
    return content


def _count_cells(name: str, file: IO[bytes]) -> None:
    file.seek(0)
    counts = dict.fromkeys((b"\n", b",", b";", b"\t"), 0)
    while chunk := file.read(4_000_000):
        counts = {mark: count + chunk.count(mark) for mark, count in counts.items()}
        lines, *separators = counts.values()
        check_size(name, lines + max(separators), 1)


def _text_grid(name: str, content: bytes, keys: set[str], encoding: str | None) -> grid.Grid:
    import chardet

    encoding = (
        encoding
        or (
            chardet.detect(
                content, max_bytes=len(content) + 1, include_encodings=ENCODINGS, compat_names=False
            )["encoding"]
        )
    )
    if not encoding:
        raise InputError(
            f"{name} is not text, or is damaged by NUL characters. Tables are read from CSV, XLSX, "
            "XLS, ODS, JSON, SPSS, Stata and MATLAB files."
        )
    try:
        content = content.decode(encoding).encode()
    except (ValueError, LookupError) as error:
        way = Way("encoding", "name the file's encoding")
        raise UnsettledError(f"{name} cannot be read as {encoding}: {error}.", way) from None
    if name.lower().endswith(".json") or _JSON.match(content):
        from intricacy.tables.json_records import json_grid

        return json_grid(name, content, encoding)
    from intricacy.tables.delimited import csv_grid

    return csv_grid(name, content, encoding, keys)
