"""A whole study as a ZIP in the Psych-DS layout, from which its results can be computed again."""

import io
import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from time import gmtime
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from intricacy_web.exports import codebook, metadata
from intricacy_web.exports.columns import Options
from intricacy_web.reports.coding import as_rules
from intricacy_web.reports.models import Criterion
from intricacy_web.results import read
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.images.reading import LostFileError, stimulus_png
from intricacy_web.studies.models import Stimulus, Study

BEHIND = (
    "The results are behind the ratings, so an archive would not reproduce them. Try again when "
    "the dashboard is up to date, or pause the study first. The single tables are available now."
)
LOST = "These images were lost from the server's storage, so this archive lacks them:"
_UNPORTABLE = re.compile(r'[<>:"\\|?*]|^\.|[. ]$')
LONGEST_NAME = 200  # bytes; file systems stop at 255


class _Pipe(io.RawIOBase):
    """Takes what ZipFile writes, so that it can be sent on without ever being whole."""

    def __init__(self) -> None:
        self.chunks: list[bytes] = []

    def write(self, data: bytes) -> int:  # type: ignore[override]
        self.chunks.append(data)
        return len(data)

    def drain(self) -> bytes:
        data, self.chunks = b"".join(self.chunks), []
        return data


def archive_chunks(study: Study, options: Options, folder: str) -> Iterator[bytes]:
    """The ZIP, in pieces. The tables are packed at once, so that a refusal precedes any output."""
    chunks = _chunks(study, options, folder)
    return chain([next(chunks)], chunks)


def _chunks(study: Study, options: Options, folder: str) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w", ZIP_DEFLATED) as archive:

        def member(path: str) -> ZipInfo:
            info = ZipInfo(f"{folder}/{path}", gmtime()[:6])
            info.compress_type, info.external_attr = ZIP_DEFLATED, 0o644 << 16
            return info

        _check_current(study)
        images = _image_paths(study)
        for path, content in _documents(study, options, images):
            with archive.open(member(path), "w") as file:
                file.writelines(content)
        _check_current(study)
        yield pipe.drain()
        lost = []
        for path, stimulus in images.items():
            try:
                archive.writestr(member(path), stimulus_png(stimulus), compresslevel=0)
            except LostFileError:
                lost.append(path)
            yield pipe.drain()
        if lost:
            archive.writestr(member("MISSING-IMAGES.txt"), "\n".join([LOST, *lost, ""]))
    yield pipe.drain()


def _check_current(study: Study) -> None:
    """The results must follow from the data, and the data be as the request found them."""
    is_unchanged = Study.objects.filter(pk=study.pk, data_version=study.data_version).exists()
    if not is_unchanged or codebook.is_behind(study):
        raise ConflictError(BEHIND)


def _documents(
    study: Study, options: Options, images: dict[str, Stimulus]
) -> Iterator[tuple[str, Iterable[bytes]]]:
    from intricacy.criteria.files import CRITERIA_COLUMNS, criterion_row
    from intricacy.tables import csv_chunks

    fit = read.whole_fit(study)
    yield "dataset_description.json", _json(metadata.dataset_description(study, options))
    yield "README.md", [metadata.readme(study).encode()]
    yield "materials/study.json", _json(metadata.settings(study, images))
    yield "documentation/codebook.csv", csv_chunks(*codebook.contents(study, "codebook", options))
    for name in codebook.TABLES:
        yield metadata.data_path(name), csv_chunks(*codebook.contents(study, name, options))
    if criteria := as_rules(Criterion.objects.filter(codebook__study=study)):
        yield "materials/criteria.csv", csv_chunks(CRITERIA_COLUMNS, map(criterion_row, criteria))
    if fit:
        yield "results/model.json", _json(fit.model.to_dict())


def _json(document: object) -> list[bytes]:
    return [json.dumps(document, ensure_ascii=False, indent=2).encode(), b"\n"]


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
