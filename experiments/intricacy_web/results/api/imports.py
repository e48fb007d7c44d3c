"""What the Import page does, for a script."""

from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.generics import ListAPIView
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from intricacy_web.results.models import Import
from intricacy_web.studies.access import has_role
from intricacy_web.studies.endpoints import StudyView
from intricacy_web.studies.models import Role

if TYPE_CHECKING:
    from intricacy_web.results.importing import Upload

FOR_EDITORS = {
    "allow_null": True,
    "help_text": "Null for a viewer, since it may quote outside IDs.",
}
COLUMNS = ("participant", "image", "rating")


class ImportSerializer(serializers.ModelSerializer[Import]):
    description = serializers.DictField(**FOR_EDITORS)  # type: ignore[arg-type]
    summary = serializers.ListField(child=serializers.CharField(), **FOR_EDITORS)  # type: ignore[arg-type]
    warnings = serializers.ListField(child=serializers.CharField(), **FOR_EDITORS)  # type: ignore[arg-type]

    class Meta:
        model = Import
        exclude = ["study", "by", "visits"]

    def to_representation(self, source: Import) -> dict[str, Any]:
        shown = super().to_representation(source)
        if has_role(self.context["request"].user, source.study, Role.EDITOR):
            return shown
        return shown | dict.fromkeys(["description", "summary", "warnings"])


class NewImportSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(), allow_empty=False, help_text="Repeat it for several files."
    )
    kind = serializers.ChoiceField(Import.Kind.choices, required=False)
    description = serializers.JSONField(
        binary=True,
        required=False,
        help_text='What the files do not settle, as JSON: {"sheet": "One", "missing": ["-99"]}.',
    )
    answers = serializers.FileField(required=False, help_text="Columns: participant, answer.")
    participant_column = serializers.CharField(required=False, max_length=200)
    image_column = serializers.CharField(required=False, max_length=200)
    rating_column = serializers.CharField(required=False, max_length=200)
    scale_low = serializers.FloatField(
        required=False,
        help_text="With `scale_high`, the ends of the rating scale. Only ratings on one stated "
        "scale can share a study, and the slider's is 0 to 100.",
    )
    scale_high = serializers.FloatField(required=False)


class ImportPreviewSerializer(serializers.Serializer[Any]):
    problem = serializers.CharField(allow_null=True, help_text="Why the import would be refused.")
    description = serializers.DictField(help_text="What was stated, and what is proposed.")
    preview = serializers.DictField(help_text="The sheets, the columns and the first rows.")
    summary = serializers.DictField(allow_null=True, help_text="What was read.")
    warnings = serializers.ListField(child=serializers.CharField())


class UploadView(StudyView):
    parser_classes = [MultiPartParser]

    def upload(self) -> "Upload":
        from intricacy.tables import Description  # loads NumPy
        from intricacy_web.results.importing import Upload
        from intricacy_web.results.importing.pooling import scale_of

        given = self.valid_input(NewImportSerializer)
        parts = {name: given[f"{name}_column"] for name in COLUMNS if f"{name}_column" in given}
        if {"scale_low", "scale_high"} & given.keys():
            parts["scale"] = scale_of(given.get("scale_low"), given.get("scale_high"))
        stated = replace(Description.from_json(given.get("description", {})), **parts)
        return Upload(given["file"], stated, given.get("kind", "either"), given.get("answers"))


class Imports(UploadView, ListAPIView[Any]):
    """List the files that were imported."""

    serializer_class = ImportSerializer
    queryset = Import.objects.none()

    def get_queryset(self) -> QuerySet[Import]:
        return self.study.imports.order_by("pk")

    @extend_schema(request=NewImportSerializer, responses={201: serializer_class})
    def post(self, request: Request, study_id: int) -> Response:
        """Import ratings or mean scores."""
        from intricacy_web.results.importing import import_files

        source = import_files(self.study, self.upload(), self.researcher)
        return Response(self.get_serializer(source).data, 201)


class ImportPreview(UploadView):
    @extend_schema(request=NewImportSerializer, responses=ImportPreviewSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Say what an import would read, and store nothing."""
        from intricacy_web.results.importing import review

        found = review(self.study, self.upload(), self.researcher)
        reading = found.reading
        return Response(
            {
                "problem": found.problem and str(found.problem),
                "description": reading.description.to_json(),
                "preview": asdict(reading.preview),
                "summary": reading.summary and reading.summary.to_json(),
                "warnings": found.source.warnings,
            }
        )


class OneImport(StudyView):
    @extend_schema(responses={204: None})
    def delete(self, request: Request, study_id: int, import_id: int) -> Response:
        """Delete everything that came from an imported file."""
        from intricacy_web.results.importing import remove_import

        remove_import(get_object_or_404(self.study.imports, pk=import_id))
        return Response(status=204)
