"""What the models know about a set of images."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from intricacy.errors import InputError
from intricacy.models.records import Floats, Rows
from intricacy.tables import listing

LARGEST = 1e15  # Far beyond any real value. Its square still fits in a float32.


@dataclass(frozen=True)
class Inputs:
    """One row per image. Only the names and some measures are always there.

    Attributes:
        measures: One array per measure, and per value of `extra_features`.
        embeddings: One row of `embed` per image, for the deep models.
        fingerprints: One `perceptual_fingerprint` per image, to recognise it later.
        max_side: The limit on the longer side at which the images were measured.
        groups: Images with the same name here belong together. One with "" stands alone.
        sizes: The width and height at which each image was measured, or (0, 0) if unknown.
    """

    names: Sequence[str]
    measures: Mapping[str, Floats]
    embeddings: NDArray[np.float32] | None = None
    fingerprints: Sequence[str] | None = None
    max_side: int | None = None
    groups: Sequence[str] | None = None
    sizes: Sequence[tuple[int, int]] | None = None

    def __post_init__(self) -> None:
        for name, values in (("groups", self.groups), ("sizes", self.sizes)):
            if values is not None and len(values) != len(self):
                raise InputError(f"There are {len(self)} images, but {len(values)} {name}.")

    @classmethod
    def from_rows(
        cls,
        names: Sequence[str],
        measures: Sequence[Mapping[str, float]],
        embeddings: Sequence[NDArray[np.float32]] | None = None,
        fingerprints: Sequence[str] | None = None,
        max_side: int | None = None,
        groups: Sequence[str] | None = None,
        sizes: Sequence[tuple[int, int]] | None = None,
    ) -> Self:
        """Gather per-image values, keeping the measures that every image has."""
        first = measures[0] if measures else {}
        shared = [name for name in first if all(name in row for row in measures)]
        columns = {name: np.array([row[name] for row in measures], np.float64) for name in shared}
        stacked = None if embeddings is None else np.array(embeddings, np.float32)
        return cls(names, columns, stacked, fingerprints, max_side, groups, sizes)

    @classmethod
    def join(cls, parts: Sequence["Inputs"]) -> Self:
        """One set from several that were described alike."""
        first = parts[0]
        return cls(
            [name for part in parts for name in part.names],
            {key: np.concatenate([part.measures[key] for part in parts]) for key in first.measures},
            None if first.embeddings is None else np.vstack([part.embedded() for part in parts]),
            first.fingerprints and [one for part in parts for one in part.fingerprints or ()],
            first.max_side,
            [group for part in parts for group in part.groups or [""] * len(part)],
            first.sizes and [size for part in parts for size in part.sizes or ()],
        )

    def __len__(self) -> int:
        return len(self.names)

    def take(self, rows: Rows) -> Self:
        return replace(
            self,
            names=[self.names[row] for row in rows],
            measures={name: column[rows] for name, column in self.measures.items()},
            embeddings=None if self.embeddings is None else self.embeddings[rows],
            fingerprints=self.fingerprints and [self.fingerprints[row] for row in rows],
            groups=self.groups and [self.groups[row] for row in rows],
            sizes=self.sizes and [self.sizes[row] for row in rows],
        )

    def available(self, wanted: Iterable[str]) -> tuple[str, ...]:
        return tuple(name for name in wanted if name in self.measures)

    def matrix(self, columns: Sequence[str]) -> Floats:
        """The named measures, as images by measures."""
        if missing := [name for name in columns if name not in self.measures]:
            raise InputError(
                f"The model needs {listing(missing)}, which these measures do not include. "
                "Give it the images, or a whole table from `intricacy measure`."
            )
        values = np.array([self.measures[name] for name in columns], np.float64).T
        if not (usable := np.abs(values) < LARGEST).all():
            row, column = np.argwhere(~usable)[0]
            raise InputError(f"{self.names[row]} has no usable value for {columns[column]}.")
        return values

    def embedded(self) -> NDArray[np.float32]:
        if self.embeddings is None:
            raise InputError("A deep model needs the images' embeddings, not only their measures.")
        return self.embeddings

    def checked_scores(self, scores: ArrayLike, minimum: int) -> Floats:
        """One finite score per image, for at least `minimum` images."""
        values = np.asarray(scores, np.float64)
        if values.shape != (len(self),):
            raise InputError(f"There are {len(self)} images, but {values.size} scores.")
        if len(self) < minimum:
            raise InputError(f"At least {minimum} scored images are needed; there are {len(self)}.")
        if not (usable := np.abs(values) < LARGEST).all():
            raise InputError(f"{self.names[int(usable.argmin())]} has no usable score.")
        if values.min() == values.max():
            raise InputError("Every image has the same score, so there is nothing to predict.")
        return values
