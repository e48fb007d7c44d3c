"""What was read, for the researcher to check."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from intricacy.tables.description import LAYOUTS, Layout
from intricacy.tables.table import listing

PREVIEW_ROWS = 10


@dataclass(frozen=True)
class Preview:
    """What there is to choose from. It is empty as far as the files could not be opened."""

    sheets: Sequence[str] = ()
    columns: Sequence[str] = ()  # as a description names them
    titles: Sequence[str] = ()  # of each column: its question or label, or nothing
    rows: Sequence[Sequence[str]] = ()  # the first few


@dataclass(frozen=True)
class LeftOut:
    reason: str  # follows "as"
    rows: int
    participants: Sequence[str] = ()  # who lost rows for it, and has no rating left


@dataclass(frozen=True)
class Summary:
    files: Sequence[str]  # that gave values
    formats: Sequence[str]  # such as "CSV in utf-8", or "sheet 'One'"
    tool: str | None
    layout: Layout
    roles: dict[str, str]  # participant, image, rating, score, trial or time: its column
    columns: Sequence[str]  # the ratings of a wide table
    columns_left: Sequence[str]
    participants: int
    images: int
    values: int
    low: float
    high: float
    examples: Sequence[str]  # the first images' names
    gaps: int  # cells that were empty, or had a code for "not rated"
    labels: dict[str, float] = field(default_factory=dict)
    left_out: Sequence[LeftOut] = ()

    def lines(self) -> list[str]:
        """In sentences. What was left out is in the reading's notes, with its rows."""
        files = self.files[0] if len(self.files) == 1 else f"{len(self.files):,} files"
        how = ", ".join(filter(None, [self.tool, listing(self.formats, 3)]))
        taken = [f"{role} from '{column}'" for role, column in self.roles.items()]
        if self.columns:
            taken.append(f"ratings from {len(self.columns):,} columns ({listing(self.columns, 8)})")
        what = f"ratings by {self.participants:,} participants" if self.participants else "scores"
        lines = [
            f"Read {files} ({how}), with {LAYOUTS[self.layout]}.",
            f"Took {', '.join(taken)}.",
            f"Found {self.values:,} {what}, from {self.low:g} to {self.high:g}, "
            f"of {self.images:,} images ({', '.join(self.examples)}"
            f"{', ...' if self.images > len(self.examples) else ''})."
            + (f" Gaps: {self.gaps:,}." if self.gaps else ""),
        ]
        if self.labels:
            pairs = (f"'{text}' as {number:g}" for text, number in self.labels.items())
            lines.append(f"Read {listing(pairs, 11)}.")
        return lines

    def to_json(self) -> dict[str, Any]:
        return asdict(self)
