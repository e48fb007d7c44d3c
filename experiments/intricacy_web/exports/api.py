from typing import Any

from django.db.models import QuerySet
from django.http import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiParameter, OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.request import Request
from rest_framework.views import APIView

from intricacy_web.exports import downloads
from intricacy_web.exports.columns import Options
from intricacy_web.results.models import KeptFile
from intricacy_web.studies.access import get_study
from intricacy_web.studies.endpoints import StudyView

REFUSAL = (
    "A table is too long for the format, or the archive was asked for while the results are behind "
    "the ratings. `detail` says which."
)


class ExportOptionsSerializer(serializers.Serializer[None]):
    outside_ids = serializers.BooleanField(
        default=False,
        help_text="Add the outside IDs, and the reasons for exclusions. It takes the editor role.",
    )
    previews = serializers.BooleanField(
        default=False, help_text="Add the researchers' previews, with `included` false."
    )


class KeptFileSerializer(serializers.ModelSerializer[KeptFile]):
    class Meta:
        model = KeptFile
        fields = ["id", "name", "release", "made_at"]


class FileView(APIView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """The file's name sets its type, whatever the client says that it accepts."""
        return super().perform_content_negotiation(request, force=True)


class KeptFiles(StudyView, ListAPIView[Any]):
    """List the results and reports that earlier releases made of this study."""

    serializer_class = KeptFileSerializer
    queryset = KeptFile.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[KeptFile]:
        return downloads.kept_files(self.study)


class OneKeptFile(FileView):
    @extend_schema(
        operation_id="kept_file",
        summary="Download a file that an earlier release made",
        tags=["exports"],
        responses={(200, "*/*"): OpenApiTypes.BINARY},
    )
    def get(self, request: Request, study_id: int, file_id: int) -> HttpResponseBase:
        return downloads.kept_file(get_study(request.user, study_id), file_id)


class ExportView(FileView):
    @extend_schema(
        operation_id="export",
        summary="Download a table, the workbook or the archive",
        tags=["exports"],
        parameters=[
            OpenApiParameter("file", location=OpenApiParameter.PATH, enum=downloads.FILES),
            ExportOptionsSerializer,
        ],
        responses={
            **{
                (200, content_type.partition(";")[0]): OpenApiTypes.BINARY
                for content_type in downloads.CONTENT_TYPES.values()
            },
            409: OpenApiResponse(description=REFUSAL),
        },
    )
    def get(self, request: Request, study_id: int, file: str) -> HttpResponseBase:
        study = get_study(request.user, study_id)
        options = ExportOptionsSerializer(data=request.query_params)
        options.is_valid(raise_exception=True)
        return downloads.download(request.user, study, file, Options(**options.validated_data))
