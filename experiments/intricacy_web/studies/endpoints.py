"""What the researchers' API views have in common, in whichever app they are."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any, cast

from django.contrib.auth.models import User
from rest_framework.exceptions import ValidationError
from rest_framework.generics import GenericAPIView
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from intricacy_web.studies.access import get_study
from intricacy_web.studies.models import Role, Study


class ResearcherView(GenericAPIView[Any]):
    @cached_property
    def researcher(self) -> User:
        return cast(User, self.request.user)

    def valid_input(self, serializer: Any, **options: Any) -> dict[str, Any]:
        given = serializer(data=self.request.data, context=self.get_serializer_context(), **options)
        given.is_valid()
        if errors := _passed_over(given) | given.errors:
            raise ValidationError(errors)
        return dict(given.validated_data)


class StudyView(ResearcherView):
    """An endpoint of one study. Access is checked before any input is read."""

    study: Study

    def role_to_write(self) -> Role:
        return Role.EDITOR

    def initial(self, request: Request, *args: Any, **arguments: Any) -> None:
        super().initial(request, *args, **arguments)
        role = Role.VIEWER if request.method in SAFE_METHODS else self.role_to_write()
        self.study = get_study(request.user, arguments["study_id"], role)


def _passed_over(given: Any) -> dict[str, list[str]]:
    """DRF ignores what it cannot write, and so a misspelt field would seem to have been saved.

    What a GET gave may be sent back: fixed fields as they are, and computed ones however stale.
    """
    if not isinstance(given.initial_data, Mapping):
        return {}
    stored = {field.name for field in given.instance._meta.fields} if given.instance else set()
    errors = {}
    for name, value in given.initial_data.items():
        if (field := given.fields.get(name)) is None:
            if name != "csrfmiddlewaretoken":
                errors[ascii(name)[1:-1]] = ["There is no such field."]
        elif field.read_only and name in stored:
            current = field.get_attribute(given.instance)
            if str(value) != str(None if current is None else field.to_representation(current)):
                errors[name] = ["This cannot be changed."]
    return errors
