"""Creating a study, changing it and opening it."""

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status
from rest_framework.mixins import ListModelMixin
from rest_framework.request import Request
from rest_framework.response import Response

from intricacy_web.api.serializers import (
    ChecklistSerializer,
    DuplicateSerializer,
    StateSerializer,
    StudySerializer,
)
from intricacy_web.studies import editing
from intricacy_web.studies.deleting import delete_study
from intricacy_web.studies.endpoints import ResearcherView, StudyView
from intricacy_web.studies.lifecycle.checklist import checklist
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.lifecycle.states import change_state
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.overview import overview


def _reply(request: Request, study: Study, code: int = status.HTTP_200_OK) -> Response:
    counted = overview(request.user).get(pk=study.pk)
    return Response(StudySerializer(counted, context={"request": request}).data, code)


class Studies(ListModelMixin, ResearcherView):
    serializer_class = StudySerializer

    def get_queryset(self) -> QuerySet[Study]:
        return overview(self.request.user)

    def get(self, request: Request) -> Response:
        """List your studies, newest first."""
        return self.list(request)

    @extend_schema(responses={201: StudySerializer})
    def post(self, request: Request) -> Response:
        """Create a draft. Only `name` is needed: the defaults are the paper's protocol."""
        study = editing.create_study(self.researcher, **self.valid_input(StudySerializer))
        return _reply(request, study, status.HTTP_201_CREATED)


class OneStudy(StudyView):
    serializer_class = StudySerializer

    def role_to_write(self) -> Role:
        return Role.OWNER if self.request.method == "DELETE" else Role.EDITOR

    def get(self, request: Request, study_id: int) -> Response:
        """Read a study's settings, state and link."""
        return _reply(request, self.study)

    def patch(self, request: Request, study_id: int) -> Response:
        """Change settings. Those that give a rating its meaning lock with the first rating."""
        changes = self.valid_input(StudySerializer, instance=self.study, partial=True)
        editing.change_settings(self.study, changes)
        return _reply(request, self.study)

    def delete(self, request: Request, study_id: int) -> Response:
        """Delete a simulated study, or a real one that is not open and has no ratings."""
        delete_study(self.study)
        return Response(status=status.HTTP_204_NO_CONTENT)


class Checklist(StudyView):
    serializer_class = ChecklistSerializer

    def get(self, request: Request, study_id: int) -> Response:
        """See what stands between the study and opening it."""
        found = {"items": checklist(self.study), "locked": lock_reason(self.study)}
        return Response(ChecklistSerializer(found).data)


class State(StudyView):
    serializer_class = StateSerializer

    @extend_schema(responses=StudySerializer)
    def post(self, request: Request, study_id: int) -> Response:
        """Open, pause or close the study."""
        change_state(self.study, self.valid_input(StateSerializer)["state"])
        return _reply(request, self.study)


class Duplicate(StudyView):
    serializer_class = DuplicateSerializer

    @extend_schema(responses={201: StudySerializer})
    def post(self, request: Request, study_id: int) -> Response:
        """Make a draft with the same images and settings, and no data."""
        asked = self.valid_input(DuplicateSerializer).get("is_simulated")
        is_simulated = self.study.is_simulated if asked is None else asked
        twin = editing.duplicate_study(self.study, self.researcher, is_simulated)
        return _reply(request, twin, status.HTTP_201_CREATED)
