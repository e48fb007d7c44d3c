"""Read several files, or a folder, as one table."""

import os
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from pathlib import Path

import numpy as np

from intricacy.errors import InputError
from intricacy.scoring.ratings import encode
from intricacy.tables.description import Description
from intricacy.tables.formats import SUFFIXES
from intricacy.tables.grid import check_size
from intricacy.tables.names import file_in, is_file
from intricacy.tables.read import NoTableError, Source, file_name, read_file
from intricacy.tables.table import Column, Table, Warn, header_key, listing

Sources = Source | Sequence[Source]


def read_files(
    sources: Sources, expected: Collection[str], stated: Description, warn: Warn
) -> Table:
    files = list_files(sources, warn)
    tables, empty, cells = [], [], 0
    for name, file in files.items():
        try:
            tables.append(read_file(file, name, expected, stated, warn))
        except NoTableError:
            if len(files) == 1:
                raise
            empty.append(name)
            continue
        cells += len(tables[-1]) * len(tables[-1].columns)
        check_size("The set of files", cells, 1)
    if not tables:
        raise InputError("None of the files has rows of data under a header.")
    if empty:
        warn(f"Left out, as empty: {listing(empty)}.")
    return _joined(tables) if len(tables) > 1 else tables[0]


def list_files(sources: Sources, warn: Warn) -> dict[str, Source]:
    """Each file, under the shortest name that tells it from the others."""
    given = sources if isinstance(sources, Sequence) and not isinstance(sources, str) else [sources]
    files = [file for source in given for file in _within(source, warn)]
    paths = Counter(file.resolve() for file in files if isinstance(file, Path))
    for path, times in paths.items():
        if times > 1:
            raise InputError(f"{path} is given twice, so its ratings would count twice.")
    if not files:
        raise InputError("There is no file to read.")
    count = Counter(map(file_name, files))
    named: dict[str, Source] = {}
    for number, file in enumerate(files, 1):
        name = file_name(file)
        if count[name] > 1:
            name = file.as_posix() if isinstance(file, Path) else f"{name} (file {number})"
        named[name] = file
    return named


def _within(source: Source, warn: Warn) -> Iterator[Source]:
    if not isinstance(source, str | os.PathLike):
        yield source
    elif not (folder := Path(source)).is_dir():
        yield folder
    else:
        # Excel keeps a ~$ file beside an open workbook, and macOS a ._ file beside any.
        found = [
            path
            for path in sorted(folder.rglob("*"))
            if path.is_file()
            and not any(part.startswith((".", "~$")) for part in path.relative_to(folder).parts)
        ]
        tables = [path for path in found if path.suffix.lower() in SUFFIXES]
        tables = tables or [path for path in found if path.suffix.lower() in (".txt", ".dat")]
        if not tables:
            raise InputError(f"The folder {folder} holds no table.")
        if others := sorted(set(found) - set(tables)):
            warn(f"Not read, as no tables ({len(others):,}): {listing(p.name for p in others)}.")
        yield from tables


def _joined(tables: list[Table]) -> Table:
    """Columns are matched by name. A file that lacks one has empty cells there."""
    places = [_keyed(table) for table in tables]
    first: dict[tuple[str, str, int], tuple[str, str]] = {}
    for table, keyed in zip(tables, places, strict=True):
        for key, column in keyed.items():
            first.setdefault(key, (table.header[column], table.titles[column]))
    lengths = list(map(len, tables))
    check_size("The set of files", sum(lengths), len(first))
    blanks = [Column([""], np.zeros(length, dtype=np.intp)) for length in lengths]
    columns = [
        stacked(
            [
                table.columns[keyed[key]] if key in keyed else blank
                for table, keyed, blank in zip(tables, places, blanks, strict=True)
            ]
        )
        for key in first
    ]
    names, titles = map(list, zip(*first.values(), strict=True))
    rows = np.concatenate([table.row_numbers for table in tables])
    origins = [table.origins[0] for table in tables]
    return Table(names, titles, columns, rows, origins, np.repeat(np.arange(len(tables)), lengths))


def _keyed(table: Table) -> dict[tuple[str, str, int], int]:
    """Two surveys may use one ID for different pictures, which their titles then tell."""
    seen: Counter[str] = Counter()
    keyed = {}
    for column, name in enumerate(table.header):
        key = name if is_file(name) else header_key(name)
        seen[key] += 1
        keyed[key, file_in(table.titles[column]), seen[key]] = column
    return keyed


def stacked(parts: list[Column]) -> Column:
    distinct, recoded = encode([cell for part in parts for cell in part.distinct])
    starts = np.cumsum([0, *(len(part.distinct) for part in parts[:-1])])
    shifted = [part.codes + start for part, start in zip(parts, starts, strict=True)]
    return Column(distinct, recoded[np.concatenate(shifted)])
