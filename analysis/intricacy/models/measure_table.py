"""A table of measures as a model's inputs, with the thumbnails, sizes and groups it records."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from intricacy.errors import InputError
from intricacy.images import DEFAULT_MAX_SIDE
from intricacy.models.fingerprints import PATTERN
from intricacy.models.inputs import Inputs
from intricacy.models.records import Rows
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
        groups=_cells(table, "group", found.images),
        sizes=_sizes(table, found.images),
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


def _cells(table: Table, name: str, images: Sequence[str]) -> list[str] | None:
    """Each image's cell in a column, if there is such a column."""
    if (column := table.find(name)) is None:
        return None
    cells = zip(table.text(table.require(*headers.IMAGE)), table.text(column), strict=True)
    filled = {image: cell for image, cell in cells if cell}
    return [filled.get(image, "") for image in images]


def _thumbnails(table: Table, images: Sequence[str], warn: Warn) -> list[str] | None:
    if (cells := _cells(table, "thumbnail", images)) is None:
        return None
    pairs = zip(images, cells, strict=True)
    if lacking := [image for image, cell in pairs if not re.fullmatch(PATTERN, cell)]:
        warn(f"{table.name}: the thumbnails are not used, as these have none: {listing(lacking)}.")
        return None
    return cells


def _sizes(table: Table, images: Sequence[str]) -> list[tuple[int, int]]:
    """An image whose size is not given has (0, 0)."""
    sides = np.transpose([_pixels(table, "width"), _pixels(table, "height")]).clip(0).tolist()
    by_image = dict(zip(table.text(table.require(*headers.IMAGE)), sides, strict=True))
    return [(width, height) for width, height in map(by_image.__getitem__, images)]


def _pixels(table: Table, name: str) -> Rows:
    """A column of lengths, with -1 wherever there is none."""
    with suppress(InputError):  # Someone else's table may use the name for something else.
        if (column := table.find(name)) is not None:
            return np.nan_to_num(table.numbers(column), nan=-1).clip(-1, 2**31).astype(np.intp)
    return np.full(len(table.row_numbers), -1)


def _values(table: Table, name: str) -> set[int]:
    return set(_pixels(table, name).tolist()) - {-1}


def _mismatch(found: str, wanted: int) -> InputError:
    return InputError(
        f"{found}, but the model's size limit is {wanted}, and most measures depend on size. "
        f"Measure the images again with --max-side {wanted}, or give --images."
    )
