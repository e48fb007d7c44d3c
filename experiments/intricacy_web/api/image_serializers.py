from typing import Any

from rest_framework import serializers

from intricacy_web.studies.images.naming import MAX_NAME_LENGTH
from intricacy_web.studies.models import Plate, Stimulus


class ImageSerializer(serializers.ModelSerializer[Stimulus]):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH)

    class Meta:
        model = Stimulus
        fields = ["id", "name", "is_practice", "group", "width", "height", "fingerprint", "note"]
        read_only_fields = ["width", "height", "fingerprint", "note"]


class UploadSerializer(serializers.Serializer[Any]):
    files = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        allow_empty=False,
        help_text="Images, or ZIPs of them.",
    )
    practice = serializers.BooleanField(default=False)
    white_level = serializers.FloatField(
        required=False, help_text="The value that is white, where a file's depth does not tell."
    )
    background = serializers.ChoiceField(
        ["white", "gray", "black"], required=False, help_text="What transparency is laid on."
    )
    frame = serializers.IntegerField(
        min_value=1, required=False, help_text="Which of several frames, pages or channels to use."
    )


class RefusalSerializer(serializers.Serializer[Any]):
    name = serializers.CharField()
    reason = serializers.CharField()
    settled_by = serializers.CharField(
        required=False, help_text="The field with which to send the file again, if there is one."
    )


class UploadResultSerializer(serializers.Serializer[Any]):
    added = ImageSerializer(many=True)
    refused = RefusalSerializer(many=True)


class GroupsSerializer(serializers.Serializer[Any]):
    groups = serializers.DictField(
        child=serializers.CharField(allow_blank=True), help_text="Each image's name, and its group."
    )


class GroupsResultSerializer(serializers.Serializer[Any]):
    changed = serializers.IntegerField(help_text="The number of images whose group changed.")
    warnings = serializers.ListField(child=serializers.CharField())


class PlateSerializer(serializers.ModelSerializer[Plate]):
    file = serializers.FileField(write_only=True)

    class Meta:
        model = Plate
        fields = ["id", "file", "answer"]
