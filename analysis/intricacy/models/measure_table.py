"""A table of measures as a model's inputs, with the thumbnails and size limit that it records."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from intricacy.errors import InputError
from intricacy.images import DEFAULT_MAX_SIDE
from intricacy.models.fingerprints import PATTERN
from intricacy.models.inputs import Inputs
from intricacy.tables import Table, Warn, headers, listing, read_measures, read_table


def read_inputs(path: Path, measures: Sequence[str], max_side: int | None, warn: Warn) -> Inputs:
    warn = cache(warn)  # The file is read twice, and each thing is said once.
    found = read_measures(path, measures, warn)
    table = read_table(path, (*headers.IMAGE, *measures), warn)
    return Inputs(
        found.images,
        dict(zip(found.names, found.values.T, strict=True)),
        fingerprints=_thumbnails(table, found.images, warn),
        max_side=size_limit(table, max_side),
    )


def size_limit(table: Table, wanted: int | None) -> int:
    """The limit `wanted`, unless the table contradicts it. For None, the table's own limit.

    Two limits are as good as equal if no image is large enough to be reduced by either.
    """
    recorded = _values(table, "max_side")
    longest = max(_values(table, "width") | _values(table, "height"), default=None)
    if wanted is None:
        if len(recorded) > 1:
            limits = listing(map(str, sorted(recorded)))
            raise InputError(
                f"{table.name} mixes images measured at several size limits ({limits}). "
                "Measure them all with one --max-side."
            )
        wanted = min(recorded, default=max(DEFAULT_MAX_SIDE, longest or 0))
    for limit in recorded - {wanted}:
        if longest is None or 0 < limit <= longest or 0 < wanted < longest:
            raise _mismatch(f"{table.name} was measured with --max-side {limit}", wanted)
    if longest and 0 < wanted < longest:
        raise _mismatch(f"{table.name} has images measured at {longest} pixels a side", wanted)
    return wanted


def _thumbnails(table: Table, images: Sequence[str], warn: Warn) -> list[str] | None:
    if (column := table.find("thumbnail")) is None:
        return None
    cells = zip(table.text(table.require(*headers.IMAGE)), table.text(column), strict=True)
    usable = {image: cell for image, cell in cells if re.fullmatch(PATTERN, cell)}
    if lacking := [image for image in images if image not in usable]:
        warn(f"{table.name}: the thumbnails are not used, as these have none: {listing(lacking)}.")
        return None
    return [usable[image] for image in images]


def _values(table: Table, name: str) -> set[int]:
    with suppress(InputError):  # Someone else's table may use the name for something else.
        if (column := table.find(name)) is not None:
            return {int(value) for value in table.numbers(column).tolist() if value >= 0}
    return set()


def _mismatch(found: str, wanted: int) -> InputError:
    return InputError(
        f"{found}, but the model's size limit is {wanted}, and most measures depend on size. "
        f"Measure the images again with --max-side {wanted}, or give --images."
    )
