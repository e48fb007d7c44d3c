"""Read the files of SPSS, Stata and MATLAB."""

import io
import zlib
from collections.abc import Mapping
from typing import Any

from intricacy.errors import InputError
from intricacy.tables import headers
from intricacy.tables.grid import Book, Grid, cell_text, check_size, typed_column
from intricacy.tables.names import is_file
from intricacy.tables.table import Column, squashed

_NAMING = {
    *map(squashed, (*headers.PARTICIPANT, *headers.PERHAPS_PARTICIPANT)),
    *map(squashed, (*headers.IMAGE, *headers.PERHAPS_IMAGE)),
}


def labelled_grid(name: str, content: bytes, kind: str) -> Grid:
    """SPSS or Stata. The values that the file declares as missing become empty cells."""
    import pyreadstat

    read: Any = pyreadstat.read_sav if kind == "SPSS" else pyreadstat.read_dta
    try:
        _, about = read(io.BytesIO(content), metadataonly=True, output_format="dict")
        check_size(name, about.number_rows or 0, about.number_columns)
        data, about = read(io.BytesIO(content), output_format="dict")
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise InputError(f"{name} is not a readable {kind} file: {error}.") from None
    columns = [
        _with_labels(variable, typed_column(cells), about.variable_value_labels.get(variable, {}))
        for variable, cells in data.items()
    ]
    titles = [label or "" for label in about.column_labels]
    return Grid(kind, [list(data)], lambda _: columns, about.file_encoding, 1, titles)


def _with_labels(variable: str, column: Column, labels: Mapping[object, str]) -> Column:
    """A code for a person or an image gives way to its label. Others read "1 - very simple"."""
    texts = {cell_text(value): label for value, label in labels.items()}
    is_distinct = len(set(texts.values())) == len(texts)
    if not (is_distinct and (squashed(variable) in _NAMING or any(map(is_file, texts.values())))):
        # A label that is a number, as Qualtrics gives to a scale's inner points, adds nothing.
        texts = {v: f"{v} - {text}" for v, text in texts.items() if any(map(str.isalpha, text))}
    return column.map(lambda cell: texts.get(cell, cell))


def matlab_book(name: str, content: bytes) -> Book:
    """Each matrix of numbers is a sheet with no header."""
    from scipy.io import matlab

    def load(function: Any, **options: object) -> Any:
        try:
            return function(io.BytesIO(content), **options)
        except NotImplementedError:
            raise InputError(
                f"{name} is a MATLAB file of version 7.3, which cannot be read. Save it with "
                "save(..., '-v7'), or as CSV with writematrix or writetable."
            ) from None
        except (matlab.MatReadError, ValueError, TypeError, OSError, zlib.error) as error:
            raise InputError(f"{name} is not a readable MATLAB file: {error}.") from None

    shapes = {
        variable: shape
        for variable, shape, kind in load(matlab.whosmat)
        if len(shape) == 2 and min(shape) > 1 and (kind in ("double", "single") or "int" in kind)
    }
    if not shapes:
        raise InputError(
            f"{name} is a MATLAB file with no matrix of numbers. Its tables, structs and cells "
            "cannot be read: save the ratings as CSV, with writetable."
        )

    def open_matrix(variable: str) -> Grid:
        check_size(name, *shapes[variable])

        def below(_: int) -> list[Column]:
            matrix = load(matlab.loadmat, variable_names=[variable])[variable]
            return [typed_column(cells.tolist()) for cells in matrix.T]

        return Grid("MATLAB", [["0", "0"]], below, header_row=0)

    return Book(list(shapes), open_matrix)
