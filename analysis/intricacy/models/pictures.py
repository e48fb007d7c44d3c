"""Which images belong together: those declared to, and those that look like one picture.

They share their errors, so every fold, resample, permutation and interval takes them as one.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np

from intricacy.errors import InputError
from intricacy.measures import MEASURES
from intricacy.models.features import FEATURES
from intricacy.models.fingerprints import copies_among
from intricacy.models.inputs import Inputs
from intricacy.models.records import Mask, Rows
from intricacy.tables import listing

MIN_PICTURES = 5
NO_THUMBNAILS = (
    "From measures alone, a resized, mirrored or cropped copy passes for another image, which "
    "would flatter the model. The images, or a whole table from `intricacy measure`, reveal them."
)


@dataclass(frozen=True)
class Pictures:
    """A number for each image, which it shares with its group and its copies.

    Attributes:
        split_copies: Whether some picture had too many copies for them to share a number.
    """

    numbers: Rows
    split_copies: bool
    notes: tuple[str, ...]

    @classmethod
    def of(cls, inputs: Inputs) -> Self:
        images = image_numbers(inputs)
        joined = declared = _linked(images, np.arange(len(inputs)), group_leaders(inputs))
        if inputs.fingerprints:
            joined = _linked(declared, *copies_among(tuple(inputs.fingerprints)))
        # Left whole, so many lookalikes would leave too few pictures to learn from or to test on.
        members = np.bincount(joined[np.unique(declared, return_index=True)[1]])
        too_many = members[joined] > max((images.max() + 1) // MIN_PICTURES, 1)
        numbers = np.unique(np.where(too_many, -1 - declared, joined), return_inverse=True)[1]
        return cls(numbers, bool(too_many.any()), tuple(_notes(inputs, numbers, too_many)))


def image_numbers(inputs: Inputs) -> Rows:
    """Number the images in the order of their measures. Exact copies share a number.

    Whatever is drawn by these numbers is the same however the rows are named or ordered.
    """
    if not (measures := inputs.available(MEASURES) or inputs.available(FEATURES)):
        raise InputError(f"A fit needs at least one of the measures {', '.join(MEASURES)}.")
    values = inputs.matrix(measures)
    return np.unique(values.astype(np.float32), axis=0, return_inverse=True)[1].ravel()


def group_leaders(inputs: Inputs) -> Rows:
    """For each image, the row of the first one in its declared group, or else its own row."""
    first: dict[str, int] = {}
    keys = (name.strip().casefold() for name in inputs.groups or [""] * len(inputs))
    return np.array([first.setdefault(key, row) if key else row for row, key in enumerate(keys)])


def _linked(numbers: Rows, first: Rows, second: Rows) -> Rows:
    """Number the images again, so that each pair of rows shares a number."""
    if (numbers[first] == numbers[second]).all():
        return numbers
    from scipy.sparse import coo_array, csgraph

    pairs, count = (numbers[first], numbers[second]), numbers.max() + 1
    links = coo_array((np.ones(len(first)), pairs), (count, count))
    return np.asarray(csgraph.connected_components(links, directed=False)[1][numbers], np.intp)


def _notes(inputs: Inputs, numbers: Rows, too_many: Mask) -> Iterator[str]:
    names, leaders = np.array(inputs.names), group_leaders(inputs)
    sizes, count = np.bincount(leaders), numbers.max() + 1
    if sizes.max() > 1:
        if count < MIN_PICTURES:
            raise InputError(
                f"With their groups kept whole, these {len(inputs):,} images count as {count}, and "
                f"at least {MIN_PICTURES} are needed. A group is for images that belong together, "
                "such as versions of one photograph. If these groups are categories, remove them."
            )
        groups = np.count_nonzero(sizes > 1)
        yield (
            f"{sizes[sizes > 1].sum():,} images are in {groups:,} declared "
            f"group{'s' * int(groups > 1)}. A group is kept together, so the {len(inputs):,} "
            f"images count as {count:,} in the intervals."
        )
    if not inputs.fingerprints:
        return
    if len(undeclared := np.flatnonzero(np.bincount(numbers[np.unique(leaders)]) > 1)):
        sets = (f"({listing(sorted(names[numbers == one]), 3)})" for one in undeclared)
        yield (
            "Images that look like copies, mirror images or crops of one picture are kept "
            f"together, and count as one in the intervals: {listing(sets)}."
        )
    if too_many.any():
        yield (
            f"{too_many.sum():,} images look like variants of a few pictures, too many to keep "
            f"together: {listing(sorted(names[too_many]))}. The figures speak for further "
            "variants, and may flatter the model on new pictures."
        )
