"""The files that a study offers, for the admin and the API alike."""

import tempfile
from collections.abc import Iterable
from contextlib import ExitStack

from django.core.exceptions import PermissionDenied
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.utils.cache import add_never_cache_headers
from django.utils.http import content_disposition_header

from intricacy.errors import InputError
from intricacy_web.exports import codebook
from intricacy_web.exports.archive import archive_chunks
from intricacy_web.exports.codebook import TABLES
from intricacy_web.exports.columns import Options
from intricacy_web.reports.downloads import file_name
from intricacy_web.studies.access import Person, has_role
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.models import Role, Study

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


def download(user: Person, study: Study, file: str, options: Options) -> StreamingHttpResponse:
    """One of `FILES`. Raises `ConflictError`, before anything is sent, if it cannot be made."""
    if file not in FILES:
        raise Http404("There is no such export.")
    if options.outside_ids and not has_role(user, study, Role.EDITOR):
        raise PermissionDenied("Outside IDs take the editor role in the study.")
    name, extension = file.split(".")
    if name in COMPUTED and codebook.is_behind(study):
        file = f"{name}-provisional.{extension}"

    if extension == "zip":
        folder = file_name(study, "").removesuffix("-")
        response = StreamingHttpResponse(archive_chunks(study, options, folder))
    elif extension == "csv":
        response = StreamingHttpResponse(_csv(study, name, options))
    else:
        response = _workbook(study, name, extension, options)
    response["Content-Type"] = CONTENT_TYPES[extension]
    response["Content-Disposition"] = str(content_disposition_header(True, file_name(study, file)))
    add_never_cache_headers(response)
    return response


def _csv(study: Study, name: str, options: Options) -> Iterable[bytes]:
    from intricacy.tables import excel_csv_chunks

    return excel_csv_chunks(*codebook.contents(study, name, options))


def _workbook(study: Study, name: str, extension: str, options: Options) -> StreamingHttpResponse:
    from intricacy.tables import check_fits, write_workbook

    names = [*TABLES, "codebook"] if name == "workbook" else [name]
    for table in TABLES.values():
        if table.name in names:
            try:
                check_fits(extension, table.query(study, options).count())
            except InputError as error:
                raise ConflictError(f"{table.title}: {error}") from None
    with ExitStack() as on_failure:
        file = on_failure.enter_context(tempfile.TemporaryFile())
        write_workbook(file, extension, {n: codebook.contents(study, n, options) for n in names})
        file.seek(0)
        on_failure.pop_all()
    return FileResponse(file)
