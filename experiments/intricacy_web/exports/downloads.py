"""The files that a study offers, for the admin and the API alike.

Each is read in one snapshot, which ends before anything is sent: the reader may never read it.
"""

import tempfile
import weakref
from collections.abc import Iterator
from contextlib import ExitStack
from typing import IO

from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from django.http import FileResponse, Http404, HttpResponse, StreamingHttpResponse
from django.shortcuts import get_object_or_404
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header

from intricacy.errors import InputError
from intricacy_web.exports import codebook
from intricacy_web.exports.archive import CHUNK_BYTES, archive_chunks
from intricacy_web.exports.codebook import TABLES
from intricacy_web.exports.columns import Options
from intricacy_web.participation.models import Visit
from intricacy_web.reports import downloads
from intricacy_web.reports.downloads import file_name
from intricacy_web.results.models import KeptFile
from intricacy_web.studies.access import Person, has_role
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.snapshot import snapshot

TABLE_FORMATS = ("csv", "xlsx", "xls")
FILES = (
    *(f"{name}.{extension}" for name in (*TABLES, "codebook") for extension in TABLE_FORMATS),
    "workbook.xlsx",
    "workbook.xls",
    "archive.zip",
)
COMPUTED = ("images", "fits", "workbook")  # what the workers may be behind with
CONTENT_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "xls": "application/vnd.ms-excel",
    "zip": "application/zip",
}
KEPT_TYPES = {**CONTENT_TYPES, "json": "application/json", "html": "text/html; charset=utf-8"}
TRIES = 3


def download(user: Person, study: Study, file: str, options: Options) -> StreamingHttpResponse:
    """One of `FILES`. Raises `ConflictError`, before anything is sent, if it cannot be made."""
    if file not in FILES:
        raise Http404("There is no such export.")
    if options.outside_ids and not has_role(user, study, Role.EDITOR):
        raise PermissionDenied("Outside IDs take the editor role in the study.")
    name, extension = file.split(".")
    withdrawn = study.visits.counted().filter(status=Visit.Status.WITHDRAWN)
    for _ in range(TRIES):
        with snapshot():
            study = get_object_or_404(Study, pk=study.pk)
            before = withdrawn.count()
            is_provisional = name in COMPUTED and codebook.is_behind(study)
            response = _response(study, name, extension, options)
        # Someone who has been told that their data are erased must not be in a later file.
        if withdrawn.count() == before:
            break
    else:
        raise ConflictError("Participants kept withdrawing while the file was made. Try again.")
    shown = file_name(study, f"{name}-provisional.{extension}" if is_provisional else file)
    response["Content-Type"] = CONTENT_TYPES[extension]
    response["Content-Disposition"] = str(content_disposition_header(True, shown))
    add_never_cache_headers(response)
    return response


def kept_files(study: Study) -> QuerySet[KeptFile]:
    """What earlier releases made, in the order in which it was kept."""
    return study.kept_files.defer("content").order_by("pk")


def kept_file(study: Study, file_id: int) -> HttpResponse:
    kept = get_object_or_404(study.kept_files, pk=file_id)
    stem, extension = kept.name.split(".")
    name = f"{stem}-intricacy-{kept.release}.{extension}"
    response = downloads.download(study, name, bytes(kept.content), KEPT_TYPES[extension])
    add_never_cache_headers(response)
    return response


def _response(study: Study, name: str, extension: str, options: Options) -> StreamingHttpResponse:
    if extension == "zip":
        folder = file_name(study, "").removesuffix("-")
        return StreamingHttpResponse(archive_chunks(study, options, folder))
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        if extension == "csv":
            file.writelines(_csv(study, name, options))
        else:
            _write_workbook(file, study, name, extension, options)
        file.seek(0)
        on_failure.pop_all()
    response = FileResponse(file)
    response.block_size = CHUNK_BYTES
    weakref.finalize(response, file.close)  # also if it is never sent
    return response


def _csv(study: Study, name: str, options: Options) -> Iterator[bytes]:
    from intricacy.tables import excel_csv_chunks

    return excel_csv_chunks(*codebook.contents(study, name, options))


def _write_workbook(
    file: IO[bytes], study: Study, name: str, extension: str, options: Options
) -> None:
    from intricacy.tables import check_fits, write_workbook

    names = [*TABLES, "codebook"] if name == "workbook" else [name]
    for table in TABLES.values():
        if table.name in names:
            try:
                check_fits(extension, table.query(study, options).count())
            except InputError as error:
                raise ConflictError(f"{table.title}: {error}") from None
    write_workbook(file, extension, {n: codebook.contents(study, n, options) for n in names})
