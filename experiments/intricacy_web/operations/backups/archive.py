"""What a backup holds.

manifest.json           the `Manifest`
tables/APP.MODEL.jsonl  a line with the column names, then a line for each row
files/NAME              each stored file, under its name in the storage
"""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

MANIFEST = "manifest.json"
TABLE = "tables/{}.jsonl"
FILE = "files/{}"


class Manifest(BaseModel):
    format: Literal["intricacy-backup"] = "intricacy-backup"
    version: Literal[1] = 1
    made_at: datetime
    # The tables have the shape that these migrations gave them, whichever release loads them.
    migrations: list[tuple[str, str]]
    rows: dict[str, int]
    files: list[str]
    # Rows refer to these, but the storage did not have them.
    missing_files: list[str] = []

    def __str__(self) -> str:
        studies, visits = self.rows["studies.study"], self.rows["participation.visit"]
        return f"studies: {studies:,}, visits: {visits:,}, files: {len(self.files):,}"
