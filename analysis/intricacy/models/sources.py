"""From pictures, folders and tables to what the models take."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

from intricacy.errors import InputError
from intricacy.images import DEFAULT_MAX_SIDE, NO_CHOICES, Reading, check_max_side, find_images
from intricacy.measures import MEASURES, PAPER_MEASURES, Picture, Refused, map_images
from intricacy.models.backbone import embed, one_thread_each
from intricacy.models.features import FEATURES, extra_features
from intricacy.models.fingerprints import perceptual_fingerprint
from intricacy.models.inputs import Inputs
from intricacy.models.measure_table import read_inputs
from intricacy.models.model import Model
from intricacy.models.records import Floats
from intricacy.tables import ScoreTable, Warn, match_names, read_score_table

T = TypeVar("T")


@dataclass(frozen=True)
class Needs:
    """What to compute of each image, and at what size limit.

    With no `max_side`, a table of measures keeps its own limit, and images get the default.
    """

    measures: Sequence[str] = (*MEASURES, *FEATURES)
    embedding: bool = False
    max_side: int | None = None
    reading: Reading = NO_CHOICES

    def __post_init__(self) -> None:
        check_max_side(self.image_limit)

    @property
    def image_limit(self) -> int:
        return DEFAULT_MAX_SIDE if self.max_side is None else self.max_side

    @classmethod
    def to_fit(cls, kind: str, max_side: int | None = None, reading: Reading = NO_CHOICES) -> Self:
        if kind == "deep":  # The first four measures cost little, and they decide the folds.
            return cls((*PAPER_MEASURES[:4], *FEATURES), True, max_side, reading)
        return cls(PAPER_MEASURES if kind == "pso" else cls.measures, False, max_side, reading)

    @classmethod
    def to_predict(cls, model: Model, reading: Reading = NO_CHOICES) -> Self:
        return cls(model.measures, model.embedding is not None, model.max_side, reading)

    def describe(self, name: str, picture: Picture) -> Inputs:
        """The inputs of one image."""
        values = picture.measure(measure for measure in self.measures if measure in MEASURES)
        if any(measure in FEATURES for measure in self.measures):
            values |= extra_features(picture.pixels)
        embeddings = [embed(picture.pixels)] if self.embedding else None
        fingerprint = perceptual_fingerprint(picture.pixels)
        return Inputs.from_rows(
            [name], [values], embeddings, [fingerprint], self.image_limit, sizes=[size_of(picture)]
        )

    def map(
        self, job: Callable[[str, Picture], T], files: Mapping[str, Path], warn: Warn
    ) -> Iterator[T]:
        """Run a job on each file, on all cores. `warn` is told of each that cannot be read."""
        with one_thread_each() if self.embedding else nullcontext():
            limit, reading = self.image_limit, self.reading
            for result in map_images(job, files, limit, progress=True, reading=reading, warn=warn):
                if isinstance(result, Refused):
                    warn(f"Left out {result}.")
                else:
                    yield result


def size_of(picture: Picture) -> tuple[int, int]:
    height, width, _ = picture.pixels.shape
    return width, height


def read_images(files: Mapping[str, Path], needs: Needs, warn: Warn) -> Inputs:
    """The inputs of the images that `find_images` found."""
    described = list(needs.map(needs.describe, files, warn))
    if not described:
        raise InputError("None of the images can be read.")
    return Inputs.join(described)


def read_study(
    scores: Path | ScoreTable | Mapping[str, float],
    images: Path | None,
    measures: Path | None,
    needs: Needs,
    warn: Warn,
) -> tuple[Inputs, Floats]:
    """The scored images and their scores, from a folder of images or from a table of measures.

    An image's group is the one beside its score, or else the one beside its measures.
    """
    table = read_score_table(scores, warn) if isinstance(scores, Path) else scores
    by_name, groups = (table.scores, table.groups) if isinstance(table, ScoreTable) else (table, {})
    if images and not measures:
        files = find_images([images], warn)
        pairs = match_names(by_name, files).checked(warn)
        inputs = read_images({image: files[image] for image in pairs.values()}, needs, warn)
    elif measures and not images:
        if needs.embedding:
            raise InputError("A deep model needs the images: give --images, and no --measures.")
        if needs.reading != NO_CHOICES:
            raise InputError(
                "--white-level, --background and --frame have no effect on a table of measures. "
                "Give them to `intricacy measure`."
            )
        inputs = read_inputs(measures, needs.measures, needs.max_side, warn)
        pairs = match_names(by_name, inputs.names).checked(warn)
        rows = {image: row for row, image in enumerate(inputs.names)}
        inputs = inputs.take(np.array([rows[image] for image in pairs.values()]))
    else:
        raise InputError("Give either --images DIR or --measures FILE.")
    name_of = {image: name for name, image in pairs.items()}
    names = [name_of[image] for image in inputs.names]
    declared = list(map(groups.get, names, inputs.groups or [""] * len(names)))
    return replace(inputs, groups=declared), np.array([by_name[name] for name in names])
