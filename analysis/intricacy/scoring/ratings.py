"""Raw ratings as flat arrays, so that time and memory follow their number."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from intricacy.errors import InputError
from intricacy.scoring.groups import Codes, Floats, Mask, sort_keys


@dataclass(frozen=True, eq=False)
class Ratings:
    """One entry per rating. Of someone's ratings of one image, the first shown comes first.

    No other order matters. Build one with `from_names` or `from_ids`.
    """

    participants: Sequence[str]
    images: Sequence[str]
    participant: Codes  # positions in `participants`
    image: Codes  # positions in `images`
    value: Floats
    response_ms: Floats | None = None  # NaN where unknown

    def __post_init__(self) -> None:
        columns = (self.participant, self.image, self.value, self.response_ms)
        if len({len(column) for column in columns if column is not None}) > 1:
            raise InputError("Every rating needs one participant, one image and one value.")
        if not np.isfinite(self.value).all():
            raise InputError("Every rating must be a finite number.")

    def __len__(self) -> int:
        return len(self.value)

    @classmethod
    def from_names(
        cls,
        participants: Sequence[str],
        images: Sequence[str],
        values: ArrayLike,
        response_ms: ArrayLike | None = None,
    ) -> Self:
        """From a participant's name, an image's name and a value per rating."""
        people, participant = encode(participants)
        names, image = encode(images)
        return cls(people, names, participant, image, _floats(values), _times(response_ms))

    @classmethod
    def from_ids(
        cls,
        participant_ids: ArrayLike,
        image_ids: ArrayLike,
        values: ArrayLike,
        response_ms: ArrayLike | None = None,
        *,
        participants: Mapping[int, str],
        images: Mapping[int, str],
    ) -> Self:
        """From a database's integer keys per rating, and the name of each key."""
        people, participant = _decode(participant_ids, participants)
        names, image = _decode(image_ids, images)
        return cls(people, names, participant, image, _floats(values), _times(response_ms))

    def select(self, rows: Mask | Codes) -> Self:
        """Some of the ratings, with the same lists of names."""
        times = None if self.response_ms is None else self.response_ms[rows]
        columns = self.participant[rows], self.image[rows], self.value[rows], times
        return type(self)(self.participants, self.images, *columns)

    @cached_property
    def repeats(self) -> tuple[Codes, Codes]:
        """The position of each repeated showing, and that of the showing before it."""
        pairs, order = sort_keys(self.participant * np.intp(len(self.images)) + self.image)
        same = np.flatnonzero(pairs[1:] == pairs[:-1])
        return order[same + 1], order[same]

    def first_showings(self) -> Self:
        later, _ = self.repeats
        if len(later) == 0:
            return self
        first = np.ones(len(self), dtype=bool)
        first[later] = False
        return self.select(first)

    @cached_property
    def images_by_name(self) -> Codes:
        """The codes of the images that have ratings, in the order of their names."""
        rated = np.flatnonzero(np.bincount(self.image)).tolist()
        return np.array(sorted(rated, key=self.images.__getitem__), dtype=np.intp)


def encode(names: Sequence[str]) -> tuple[list[str], Codes]:
    """The distinct names, and the position among them of each name given."""
    codes = {name: code for code, name in enumerate(dict.fromkeys(names))}
    return list(codes), np.fromiter(map(codes.__getitem__, names), np.intp, len(names))


def _decode(ids: ArrayLike, names: Mapping[int, str]) -> tuple[list[str], Codes]:
    keys = np.asarray(ids, dtype=np.intp)
    present = np.unique(keys)
    return [names[key] for key in present.tolist()], np.searchsorted(present, keys)


def _floats(values: ArrayLike) -> Floats:
    return np.ascontiguousarray(values, dtype=np.float64)


def _times(values: ArrayLike | None) -> Floats | None:
    return None if values is None else _floats(values)
