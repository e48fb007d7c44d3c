from typing import Any

from rest_framework import serializers

from intricacy_web.studies.editing import settings_of
from intricacy_web.studies.models import Membership, Role, Study
from intricacy_web.studies.models.settings import SETTINGS
from intricacy_web.studies.recruiting import entry_link


class RoleField(serializers.ChoiceField):
    def __init__(self, **options: Any) -> None:
        super().__init__([name.lower() for name in Role.names], **options)

    def to_internal_value(self, data: Any) -> Any:
        return Role[super().to_internal_value(data).upper()]

    def to_representation(self, value: Any) -> str:
        return Role(value).name.lower()


class StudySerializer(serializers.ModelSerializer[Study]):
    link = serializers.SerializerMethodField(help_text="For participants, or their recruiter.")
    image_count = serializers.IntegerField(read_only=True, help_text="Practice images aside.")
    participant_count = serializers.IntegerField(
        read_only=True, help_text="Those who finished, and are not excluded."
    )

    closed_by = serializers.CharField(
        read_only=True,
        allow_blank=True,
        help_text="participant_quota or target_ratings, if the study closed itself at it.",
    )

    class Meta:
        model = Study
        fields = [
            "id",
            "name",
            "is_simulated",
            "state",
            "closed_by",
            "link",
            "image_count",
            "participant_count",
            "created_at",
            *SETTINGS,
        ]

    def to_representation(self, instance: Study) -> dict[str, Any]:
        return super().to_representation(instance) | settings_of(instance)

    def get_link(self, study: Study) -> str:
        return entry_link(self.context["request"], study)

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        old = self.instance if isinstance(self.instance, Study) else Study(**attrs)
        errors = {}
        if self.initial_data.get("state", old.state) != old.state:
            errors["state"] = ["Post the new state to state/."]
        if attrs.get("is_simulated", old.is_simulated) != old.is_simulated:
            errors["is_simulated"] = ["A study stays real or simulated. Duplicate it instead."]
        if errors:
            raise serializers.ValidationError(errors)
        # DRF takes a flag that a form leaves out as false, whatever its default.
        return {name: value for name, value in attrs.items() if name in self.initial_data}


class StateSerializer(serializers.Serializer[Any]):
    state = serializers.ChoiceField(Study.State.choices)


class DuplicateSerializer(serializers.Serializer[Any]):
    is_simulated = serializers.BooleanField(
        required=False, allow_null=True, help_text="By default, as the original."
    )


class ChecklistItemSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    title = serializers.CharField()
    problem = serializers.CharField(allow_blank=True, help_text="Empty once the item is done.")


class ChecklistSerializer(serializers.Serializer[Any]):
    items = ChecklistItemSerializer(many=True)
    locked = serializers.CharField(
        allow_blank=True, help_text="Why the design cannot change now. Empty if it can."
    )


class MemberSerializer(serializers.ModelSerializer[Membership]):
    username = serializers.CharField(source="user.username", max_length=150)
    role = RoleField()

    class Meta:
        model = Membership
        fields = ["id", "username", "role"]
