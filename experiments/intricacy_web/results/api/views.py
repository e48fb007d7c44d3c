"""What the dashboard and the participants page do, for a script."""

from typing import Any

from django.db.models import QuerySet
from django.shortcuts import get_object_or_404
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.exceptions import NotFound
from rest_framework.generics import ListAPIView
from rest_framework.parsers import JSONParser
from rest_framework.request import Request
from rest_framework.response import Response

from intricacy_web.participation.models import Exclusion, Visit
from intricacy_web.results import jobs, read, upgrades
from intricacy_web.results.api import serializers
from intricacy_web.results.exclusions import set_excluded
from intricacy_web.results.funnel import funnel
from intricacy_web.results.models import Fit
from intricacy_web.results.status import load_failures, lost_plates, status
from intricacy_web.studies.access import has_role
from intricacy_web.studies.endpoints import StudyView
from intricacy_web.studies.models import Role, Stimulus, Study
from intricacy_web.studies.snapshot import snapshot

BEHIND = OpenApiResponse(description="The results are behind the data: see `progress`.")


class Progress(StudyView):
    serializer_class = serializers.ProgressSerializer

    def get(self, request: Request, study_id: int) -> Response:
        """Watch a study: its participants, its reliability, its fit, and the work that is left."""
        with snapshot():  # so that `is_current` speaks of the figures beside it
            study = get_object_or_404(Study, pk=study_id)
            scoring = read.scoring(study)
            facts = vars(status(study, scoring)) | {
                "load_failures": load_failures(study),
                "funnel": funnel(study),
                "scoring": scoring,
                "fit": scoring.fit,
                "would_differ": upgrades.differences(scoring),
                "needed": scoring.needed,
            }
        facts["lost_plates"] = lost_plates(study)  # which asks the storage
        return Response(self.serializer_class(facts).data)


class Retry(StudyView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, study_id: int) -> Response:
        """Try again whatever went wrong."""
        jobs.retry(self.study)
        return Response(status=204)


class Renew(StudyView):
    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, study_id: int) -> Response:
        """Ask for new results in place of an earlier release's, which are kept as files."""
        upgrades.renew(self.study)
        return Response(status=204)


class Scores(StudyView, ListAPIView[Any]):
    serializer_class = serializers.ScoreSerializer
    queryset = Stimulus.objects.none()  # tells the schema the model

    def get_queryset(self) -> QuerySet[Any]:
        return read.image_rows(self.study)

    @extend_schema(
        parameters=[serializers.StalenessSerializer],
        responses={200: serializer_class(many=True), 409: BEHIND},
    )
    def get(self, request: Request, study_id: int) -> Response:
        """List each image's score, predictions and measures. What it does not have is null."""
        options = serializers.StalenessSerializer(data=request.query_params)
        options.is_valid(raise_exception=True)
        with snapshot():
            if not options.validated_data["allow_stale"]:
                read.check_current(self.study)
            return self.list(request)


class Fits(StudyView, ListAPIView[Any]):
    """List every fit so far, newest first. The current one, if there is one, is in `progress`."""

    serializer_class = serializers.FitSerializer
    queryset = Fit.objects.none()

    def get_queryset(self) -> QuerySet[Fit]:
        return self.study.fits.order_by("-pk")


class CurrentModel(StudyView):
    @extend_schema(responses={200: OpenApiTypes.OBJECT, 409: BEHIND})
    def get(self, request: Request, study_id: int) -> Response:
        """The current fit's model file, for `intricacy predict`."""
        with snapshot():
            read.check_current(self.study)
            fitted = read.whole_fit(self.study)
        if not fitted:
            raise NotFound("This study has no fit.")
        return Response(fitted.model.to_dict())


class Participants(StudyView, ListAPIView[Any]):
    """List the participants, newest first, with the quality of their ratings."""

    serializer_class = serializers.ParticipantSerializer
    queryset = Visit.objects.none()

    def get_queryset(self) -> QuerySet[Visit]:
        return read.participants(self.study)


class Exclude(StudyView, ListAPIView[Any]):
    """List the decisions to exclude or restore a participant, newest first."""

    serializer_class = serializers.LoggedExclusionSerializer
    queryset = Exclusion.objects.none()
    parser_classes = [JSONParser]  # in a form, a forgotten `excluded` would read as false

    def get_queryset(self) -> QuerySet[Exclusion]:
        visit = get_object_or_404(read.participants(self.study), pk=self.kwargs["visit_id"])
        return visit.exclusions.select_related("by").order_by("-pk")

    def get_serializer_context(self) -> dict[str, Any]:
        can_edit = hasattr(self, "study") and has_role(self.researcher, self.study, Role.EDITOR)
        return {**super().get_serializer_context(), "can_edit": can_edit}

    @extend_schema(
        request=serializers.ExclusionSerializer, responses=serializers.ParticipantSerializer
    )
    def post(self, request: Request, study_id: int, visit_id: int) -> Response:
        """Exclude a participant from the results, or restore them."""
        visit = get_object_or_404(read.participants(self.study), pk=visit_id)
        decision = self.valid_input(serializers.ExclusionSerializer)
        set_excluded(self.study, [visit.pk], **decision, by=self.researcher)
        visit = read.participants(self.study).get(pk=visit_id)
        return Response(serializers.ParticipantSerializer(visit).data)
