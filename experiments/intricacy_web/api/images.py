"""A study's images and plates."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.mixins import ListModelMixin
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from intricacy_web.api.image_serializers import (
    GroupsResultSerializer,
    GroupsSerializer,
    ImageSerializer,
    PlateSerializer,
    UploadResultSerializer,
    UploadSerializer,
)
from intricacy_web.studies.endpoints import StudyView
from intricacy_web.studies.images.adding import add_images
from intricacy_web.studies.images.editing import move_images, remove_images, rename_image
from intricacy_web.studies.images.groups import set_group, set_groups
from intricacy_web.studies.images.plates import add_plate, remove_plate
from intricacy_web.studies.images.unpacking import ChosenFile
from intricacy_web.studies.models import Plate, Stimulus
from intricacy_web.studies.views.files import picture_response


class Images(ListModelMixin, StudyView):
    serializer_class = ImageSerializer
    parser_classes = [MultiPartParser]
    queryset = Stimulus.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Stimulus]:
        return self.study.stimuli.order_by("pk")

    def get(self, request: Request, study_id: int) -> Response:
        """List the images, practice images included."""
        return self.list(request)

    @extend_schema(request=UploadSerializer, responses=UploadResultSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Add images. The good ones are kept whatever is wrong with others, so read `refused`."""
        reading = self.valid_input(UploadSerializer)
        files, practice = reading.pop("files"), reading.pop("practice")
        upload = add_images(
            self.study, [ChosenFile(one, one.name, reading) for one in files], practice
        )
        return Response(UploadResultSerializer(upload).data)


class Groups(StudyView):
    serializer_class = GroupsSerializer
    parser_classes = [JSONParser]

    @extend_schema(responses=GroupsResultSerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Set the groups of many images, by their names. The others keep theirs."""
        warnings: list[str] = []
        changed = set_groups(
            self.study, self.valid_input(GroupsSerializer)["groups"], warnings.append
        )
        return Response({"changed": changed, "warnings": warnings})


class OneImage(StudyView):
    serializer_class = ImageSerializer

    def get(self, request: Request, study_id: int, stimulus_id: int) -> Response:
        """Describe one image."""
        return Response(ImageSerializer(get_object_or_404(self.study.stimuli, pk=stimulus_id)).data)

    def patch(self, request: Request, study_id: int, stimulus_id: int) -> Response:
        """Rename it, set its group, or make it a practice image or one to rate."""
        stimulus = get_object_or_404(self.study.stimuli, pk=stimulus_id)
        given = self.valid_input(ImageSerializer, instance=stimulus, partial=True)
        itself = self.study.stimuli.filter(pk=stimulus_id)
        with transaction.atomic():
            rename_image(self.study, stimulus, given.get("name", stimulus.name))
            if given.get("is_practice", stimulus.is_practice) != stimulus.is_practice:
                move_images(self.study, itself, given["is_practice"])
            if "group" in given:
                set_group(self.study, itself, given["group"])
        return self.get(request, study_id, stimulus_id)

    def delete(self, request: Request, study_id: int, stimulus_id: int) -> Response:
        """Remove the image, and any previews that use it."""
        get_object_or_404(self.study.stimuli, pk=stimulus_id)
        remove_images(self.study, self.study.stimuli.filter(pk=stimulus_id))
        return Response(status=status.HTTP_204_NO_CONTENT)


class ImageFile(StudyView):
    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        """A client that accepts only pictures still gets its refusals as JSON."""
        return super().perform_content_negotiation(request, force=True)

    @extend_schema(responses={(200, "image/png"): OpenApiTypes.BINARY})
    def get(self, request: Request, study_id: int, stimulus_id: int) -> FileResponse:
        """Download the very pixels that are shown and measured."""
        return picture_response(get_object_or_404(self.study.stimuli, pk=stimulus_id).image)


class Plates(ListModelMixin, StudyView):
    serializer_class = PlateSerializer
    parser_classes = [MultiPartParser]
    queryset = Plate.objects.none()

    def get_queryset(self) -> QuerySet[Plate]:
        return self.study.plates.order_by("pk")

    def get(self, request: Request, study_id: int) -> Response:
        """List your own colour-vision plates, which are used when `screening` is `uploaded`."""
        return self.list(request)

    @extend_schema(responses={201: PlateSerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Add a plate with its answer."""
        given = self.valid_input(PlateSerializer)
        plate = add_plate(self.study, given["file"], given.get("answer", ""))
        return Response(PlateSerializer(plate).data, status.HTTP_201_CREATED)


class OnePlate(StudyView):
    serializer_class = PlateSerializer

    def delete(self, request: Request, study_id: int, plate_id: int) -> Response:
        """Remove a plate."""
        remove_plate(self.study, get_object_or_404(self.study.plates, pk=plate_id))
        return Response(status=status.HTTP_204_NO_CONTENT)
