"""Working through an upload in batches. A bad file costs only itself."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Generic, NamedTuple, TypeVar

from django.core.files import File

from intricacy.errors import InputError
from intricacy_web.studies.images.naming import MAX_NAME_LENGTH
from intricacy_web.studies.images.rendering import ChoiceNeededError
from intricacy_web.studies.images.storage import THREADS
from intricacy_web.studies.images.unpacking import Entry, check_entry, unpack

BATCH = 16
NAME_TAKEN = "a different image has this name: rename one of them, or add both folders together"

Row = TypeVar("Row")


class Refusal(NamedTuple):
    name: str
    reason: str


class Unsettled(Refusal):
    """A refusal that one choice lifts."""

    settled_by: str
    suggestion: float | str


@dataclass
class Upload(Generic[Row]):
    added: list[Row] = field(default_factory=list)
    refused: list[Refusal] = field(default_factory=list)
    notes: list[tuple[str, str]] = field(default_factory=list)  # on files that were added
    remaining: int = 0


def in_batches(
    files: Iterable[File[Any]], add: Callable[[list[Entry]], Upload[Row]]
) -> Iterator[Upload[Row]]:
    """Add image files and ZIPs of them, and report on each batch as soon as it is committed."""
    entries: list[Entry] = []
    refused = []
    for file in files:
        try:
            entries += unpack(file)
        except InputError as error:
            refused.append(Refusal(file.name or "", str(error)))
    yield Upload(refused=refused, remaining=len(entries))
    for start in range(0, len(entries), BATCH):
        part = add(batch := entries[start : start + BATCH])
        left_out = dict(part.refused)
        part.notes += [
            (one.name, one.note) for one in batch if one.note and one.name not in left_out
        ]
        part.remaining = max(0, len(entries) - start - BATCH)
        yield part


def prepare_all(
    batch: list[Entry], prepare: Callable[[Entry], Row]
) -> tuple[list[Row], list[Refusal]]:
    """Several at once. `prepare` refuses a file by raising `InputError`."""
    with ThreadPoolExecutor(THREADS) as pool:
        results = list(pool.map(partial(_attempt, prepare), batch))
    return (
        [result for result in results if not isinstance(result, Refusal)],
        [result for result in results if isinstance(result, Refusal)],
    )


def _attempt(prepare: Callable[[Entry], Row], entry: Entry) -> Row | Refusal:
    try:
        check_entry(entry)
        return prepare(entry)
    except ChoiceNeededError as error:
        refusal = Unsettled(entry.name, str(error))
        refusal.settled_by, refusal.suggestion = error.choice, error.suggestion
        return refusal
    except InputError as error:
        return Refusal(entry.name[:MAX_NAME_LENGTH], str(error))
