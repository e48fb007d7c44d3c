"""Files for the browser to save."""

import io
from collections.abc import Iterable, Sequence
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from intricacy_web.studies.models import Study


def file_name(study: Study, name: str) -> str:
    stem = slugify(study.name, allow_unicode=True)[:60] or "study"
    return f"{stem}{'-simulated' if study.is_simulated else ''}-{name}"


def download(study: Study, name: str, content: bytes | str, content_type: str) -> HttpResponse:
    disposition = content_disposition_header(True, file_name(study, name))
    return HttpResponse(content, content_type, headers={"Content-Disposition": disposition})


def table_download(
    study: Study, name: str, header: Sequence[str], rows: Iterable[Sequence[Any]]
) -> HttpResponse:
    content = labelled_csv(header, rows, study.is_simulated)
    return download(study, f"{name}.csv", content, "text/csv; charset=utf-8")


def labelled_csv(header: Sequence[str], rows: Iterable[Sequence[Any]], is_simulated: bool) -> bytes:
    from intricacy.tables import excel_csv_chunks

    labelled = ([*row, is_simulated] for row in rows)
    return b"".join(excel_csv_chunks([*header, "simulated"], labelled))


def zipped(files: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, file in files.items():
            archive.writestr(name, file)
    return content.getvalue()
