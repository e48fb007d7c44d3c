"""Read and write tables, for the command line and the web platform alike.

A reader takes a path or an open binary file. It raises `InputError` for what it cannot read, and
tells `warn` of every row or column that it passes over.
"""

from intricacy.tables.cells import Cell, Rows
from intricacy.tables.description import LAYOUTS, Description, UnsettledError, Way
from intricacy.tables.names import Matches, match_names
from intricacy.tables.read import Source, read_table
from intricacy.tables.readers import MeasureTable, ScoreTable, read_answers, read_measures
from intricacy.tables.reading import (
    Reading,
    read_ratings,
    read_score_table,
    read_scores,
    understand,
)
from intricacy.tables.summary import LeftOut, Preview, Summary
from intricacy.tables.table import Table, Warn, listing
from intricacy.tables.workbooks import check_fits, write_workbook
from intricacy.tables.write import (
    FORMATS,
    csv_chunks,
    excel_csv_chunks,
    records,
    table_bytes,
    table_format,
    write_table,
)

__all__ = [
    "FORMATS",
    "LAYOUTS",
    "Cell",
    "Description",
    "LeftOut",
    "Matches",
    "MeasureTable",
    "Preview",
    "Reading",
    "Rows",
    "ScoreTable",
    "Source",
    "Summary",
    "Table",
    "UnsettledError",
    "Warn",
    "Way",
    "check_fits",
    "csv_chunks",
    "excel_csv_chunks",
    "listing",
    "match_names",
    "read_answers",
    "read_measures",
    "read_ratings",
    "read_score_table",
    "read_scores",
    "read_table",
    "records",
    "table_bytes",
    "table_format",
    "understand",
    "write_table",
    "write_workbook",
]
