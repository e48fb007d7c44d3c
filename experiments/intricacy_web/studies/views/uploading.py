"""The server's side of a drop zone."""

import json
from collections.abc import Callable, Iterator
from typing import Any

from django import forms
from django.core.files import File
from django.http import HttpRequest, StreamingHttpResponse
from django.urls import reverse

from intricacy.errors import InputError
from intricacy_web.studies import limits
from intricacy_web.studies.images.batches import Refusal, Unsettled, Upload
from intricacy_web.studies.images.unpacking import ChosenFile

UPLOAD_LIMITS = {
    "file_mb": limits.MAX_FILE_BYTES // limits.MB,
    "request_mb": limits.MAX_REQUEST_BYTES // limits.MB,
    "zip_files": limits.MAX_ZIP_FILES,
    "zip_mb": limits.MAX_ZIP_BYTES // limits.MB,
}


class ChoicesForm(forms.Form):
    """What the drop zone adds when it sends refused files again. `Reading` checks the values."""

    white_level = forms.FloatField(required=False)
    background = forms.CharField(required=False)
    frame = forms.IntegerField(required=False)
    only = forms.CharField(required=False, strip=False)  # names in a ZIP, one to a line


def upload_response(
    request: HttpRequest,
    receive: Callable[[list[File[Any]]], Iterator[Upload[Any]]],
    thumbnail_view: str,
) -> StreamingHttpResponse:
    """Reply with a line of JSON for each batch, so that even one large ZIP shows progress."""
    # Django drops the folders from a file's name, so the page sends each whole path beside it.
    paths = iter(request.POST.getlist("paths"))
    choices = ChoicesForm(request.POST)
    choices.is_valid()  # one that is no number counts as not made, and is asked for again
    reading = {
        name: value for name, value in choices.cleaned_data.items() if value not in (None, "")
    }
    only = set(reading.pop("only", "").splitlines())
    files: list[File[Any]] = [
        ChosenFile(file, next(paths, file.name), reading, only)
        for file in request.FILES.getlist("files")
    ]

    def described(part: Upload[Any]) -> dict[str, Any]:
        return {
            "added": [reverse(thumbnail_view, args=[row.study_id, row.pk]) for row in part.added],
            "names": [row.name for row in part.added],
            "refused": part.refused,
            "choices": {
                one.name: [one.settled_by, one.suggestion]
                for one in part.refused
                if isinstance(one, Unsettled)
            },
            "notes": part.notes,
            "remaining": part.remaining,
        }

    def progress() -> Iterator[dict[str, Any]]:
        try:
            yield from map(described, receive(files))
        except InputError as error:
            yield described(Upload(refused=[Refusal(one.name or "", str(error)) for one in files]))

    lines = (json.dumps(part) + "\n" for part in progress())
    return StreamingHttpResponse(lines, content_type="application/x-ndjson")
