"""A study's pictures, for its members."""

from django.db.models.fields.files import FieldFile
from django.http import FileResponse, Http404, HttpRequest
from django.shortcuts import get_object_or_404

from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study

# A picture never changes, so the browser may keep it while the same person stays signed in.
KEEP_PRIVATELY = {"Cache-Control": "private, max-age=3600"}


@study_view(cacheable=True)
def thumbnail(request: HttpRequest, study: Study, stimulus_id: int) -> FileResponse:
    return picture_response(get_object_or_404(study.stimuli, pk=stimulus_id).thumbnail)


@study_view(cacheable=True)
def image(request: HttpRequest, study: Study, stimulus_id: int) -> FileResponse:
    return picture_response(get_object_or_404(study.stimuli, pk=stimulus_id).image)


@study_view(cacheable=True)
def plate(request: HttpRequest, study: Study, plate_id: int) -> FileResponse:
    return picture_response(get_object_or_404(study.plates, pk=plate_id).image)


def picture_response(file: FieldFile) -> FileResponse:
    try:
        return FileResponse(file.open(), headers=KEEP_PRIVATELY)
    except FileNotFoundError as error:
        raise Http404("The file is missing from storage.") from error
