"""A whole study as a ZIP in the Psych-DS layout, from which its results can be computed again."""

import io
import re
from collections.abc import Iterable, Iterator
from itertools import chain, repeat
from time import gmtime
from typing import TYPE_CHECKING, Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from intricacy_web.exports import codebook, metadata
from intricacy_web.exports.columns import Options
from intricacy_web.exports.metadata import as_json
from intricacy_web.reports.coding import as_rules
from intricacy_web.reports.models import Criterion
from intricacy_web.results import read
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.reading import LostFileError, stimulus_png
from intricacy_web.studies.models import Stimulus, Study

if TYPE_CHECKING:
    from intricacy.models import Fit

BEHIND = (
    "The results are behind the ratings, so an archive would not reproduce them. Try again when "
    "the dashboard is up to date, or pause the study first. The single tables are available now."
)
LOST = "These images were lost from the server's storage, so this archive lacks them:"
_UNPORTABLE = re.compile(r'[<>:"\\|?*]|^\.|[. ]$')
CHUNK_BYTES = 2**16
HELD_OUT = ("image", "picture", "repeat", "fold", "score", "prediction")
LONGEST_NAME = 200  # bytes; file systems stop at 255


class _Pipe(io.RawIOBase):
    """Takes what ZipFile writes, so that it can be sent on without ever being whole."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []
        self.size = 0

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(data)
        self.size += len(data)
        return len(data)

    def drain(self) -> bytes:
        data, self.chunks, self.size = b"".join(self.chunks), [], 0
        return data


def archive_chunks(study: Study, options: Options, folder: str) -> Iterator[bytes]:
    """The ZIP, in pieces. All but the images is packed before this returns, in the caller's
    snapshot. The images are read from storage as the pieces are asked for.
    """
    if codebook.is_behind(study):
        raise ConflictError(BEHIND)
    chunks = _chunks(study, options, folder)
    return chain([next(chunks)], chunks)


def _chunks(study: Study, options: Options, folder: str) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as archive:

        def member(path: str) -> ZipInfo:
            info = ZipInfo(f"{folder}/{path}", gmtime()[:6])
            info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
            return info

        images = _image_paths(study)
        for path, content in _documents(study, options, images):
            with archive.open(member(path), "w") as file:
                file.writelines(content)
        yield pipe.drain()
        lost = []
        for path, stimulus in images.items():
            try:
                archive.writestr(member(path), stimulus_png(stimulus), compresslevel=0)
            except LostFileError:
                lost.append(path)
            if pipe.size >= CHUNK_BYTES:
                yield pipe.drain()
        if lost:
            archive.writestr(member("MISSING-IMAGES.txt"), "\n".join([LOST, *lost, ""]))
    yield pipe.drain()


def _documents(
    study: Study, options: Options, images: dict[str, Stimulus]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    from intricacy.criteria.files import CRITERIA_COLUMNS, criterion_row
    from intricacy.tables import csv_chunks

    scoring, fit = read.scoring(study), read.whole_fit(study)
    has_folds = fit is not None and fit.held_out_in is not None
    yield "dataset_description.json", [as_json(metadata.dataset_description(study, options))]
    yield "README.md", [metadata.readme(study, has_folds).encode()]
    yield "materials/study.json", [as_json(metadata.settings(study, images))]
    yield "documentation/codebook.csv", csv_chunks(*codebook.contents(study, "codebook", options))
    for name in codebook.TABLES:
        yield metadata.data_path(name), csv_chunks(*codebook.contents(study, name, options))
    if criteria := as_rules(Criterion.objects.filter(codebook__study=study)):
        yield "materials/criteria.csv", csv_chunks(CRITERIA_COLUMNS, map(criterion_row, criteria))
    if scoring.images:
        yield "results/summary.json", [metadata.summary(scoring)]
    if fit:
        yield "results/model.json", [as_json(fit.model.to_dict())]
        yield "results/held-out.csv", csv_chunks(HELD_OUT, _held_out(fit))


def _held_out(fit: "Fit") -> Iterator[tuple[Any, ...]]:
    """Under `HELD_OUT`. Fits of 0.2.0 and before did not store their folds and pictures."""
    unknown = [None] * len(fit.names)
    pictures = unknown if fit.pictures is None else [int(one) + 1 for one in fit.pictures]
    for at, predictions in enumerate(fit.out_of_fold.tolist()):
        folds = unknown if fit.held_out_in is None else [int(k) + 1 for k in fit.held_out_in[at]]
        yield from zip(fit.names, pictures, repeat(at + 1), folds, fit.scores.tolist(), predictions)


def _image_paths(study: Study) -> dict[str, Stimulus]:
    """Each image under its own name, as far as that is safe and distinct on every system."""
    paths, taken = {}, set()
    for stimulus in study.stimuli.order_by("pk"):
        *folders, name = (_portable(part) for part in stimulus.name.split("/"))
        top = "practice" if stimulus.is_practice else "stimuli"
        name += "" if name.lower().endswith(".png") else ".png"
        while (path := "/".join(["materials", top, *folders, name])).casefold() in taken:
            name = f"{stimulus.pk}-{name}"
        taken.add(path.casefold())
        paths[path] = stimulus
    return paths


def _portable(part: str) -> str:
    short = part.encode()[:LONGEST_NAME].decode(errors="ignore")
    return _UNPORTABLE.sub("_", short) or "_"
