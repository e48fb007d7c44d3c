"""The server's side of a drop zone."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django.core.files import File
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.images.batches import Upload

UPLOAD_LIMITS = {
    "file_mb": limits.MAX_FILE_BYTES // limits.MB,
    "request_mb": limits.MAX_REQUEST_BYTES // limits.MB,
    "zip_files": limits.MAX_ZIP_FILES,
    "zip_mb": limits.MAX_ZIP_BYTES // limits.MB,
}


def upload_response(
    request: HttpRequest,
    receive: Callable[[list[File[Any]]], Iterator[Upload[Any]]],
    thumbnail_view: str,
) -> StreamingHttpResponse:
    """Reply with a line of JSON for each batch, so that even one large ZIP shows progress."""
    # Django drops the folders from a file's name, so the page sends each whole path beside it.
    paths = iter(request.POST.getlist("paths"))
    files = [File(file, next(paths, file.name)) for file in request.FILES.getlist("files")]

    def progress() -> Iterator[dict[str, Any]]:
        try:
            for part in receive(files):
                added = [reverse(thumbnail_view, args=[row.study_id, row.pk]) for row in part.added]
                yield {"added": added, "refused": part.refused, "remaining": part.remaining}
        except InputError as error:
            refused = [(file.name, str(error)) for file in files]
            yield {"added": [], "refused": refused, "remaining": 0}

    lines = (json.dumps(part) + "\n" for part in progress())
    return StreamingHttpResponse(lines, content_type="application/x-ndjson")
