from django.db import transaction
from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from intricacy_web.participation import ending, exits, presence, screening, steps, trials
from intricacy_web.participation.api import bodies
from intricacy_web.participation.api.base import ParticipantView, png, refusal
from intricacy_web.participation.api.bodies import validated
from intricacy_web.participation.api.replies import answer_key, state_of
from intricacy_web.participation.limits import MAX_QUESTIONS_BODY_BYTES
from intricacy_web.participation.presence import find_visit, visit_with_receipt
from intricacy_web.participation.refusals import RefusalError
from intricacy_web.participation.starting import Agreement, start_visit
from intricacy_web.studies.models import Study


class Start(ParticipantView):
    def post(self, request: Request, code: str) -> Response:
        study = get_object_or_404(Study, code=code)
        agreement = Agreement(**validated(bodies.Start, request.data))
        try:
            visit = start_visit(study, self.secret, agreement, request.META["REMOTE_ADDR"])
        except RefusalError as error:
            way_out = exits.exit_on_refusal(study, error.reason, agreement.outside_id)
            return refusal(error, exit=way_out._asdict())
        return Response(state_of(visit))


class Decline(ParticipantView):
    def post(self, request: Request, code: str) -> Response:
        study = get_object_or_404(Study, code=code)
        outside_id = validated(bodies.Leaving, request.data)["outside_id"]
        return Response(exits.exit_without_consent(study, outside_id)._asdict())


class State(ParticipantView):
    def get(self, request: Request, code: str) -> Response:
        return Response(state_of(find_visit(self.secret)))


class Resume(ParticipantView):
    @transaction.atomic
    def post(self, request: Request, code: str) -> Response:
        visit = visit_with_receipt(self.bearer) or find_visit(self.secret, lock=True)
        presence.resume(visit)
        return Response(state_of(visit))


class Step(ParticipantView):
    def post(self, request: Request, code: str, step: str) -> Response:
        given = validated(bodies.STEP_BODIES[step], request.data)
        with transaction.atomic():
            visit = find_visit(self.secret, lock=True)
            steps.complete_step(visit, step, **given)
        return Response(state_of(visit))


class QuestionsStep(Step):
    max_body_bytes = MAX_QUESTIONS_BODY_BYTES


class Skip(ParticipantView):
    @transaction.atomic
    def post(self, request: Request, code: str, step: str) -> Response:
        visit = find_visit(self.secret, lock=True)
        steps.skip_step(visit, step)
        return Response(state_of(visit))


class Plate(ParticipantView):
    def get(self, request: Request, code: str, number: int) -> HttpResponse:
        visit = find_visit(self.secret, only=["token", "kind", "step", "study__screening"])
        return png(screening.plate_picture(visit, number))


class Image(ParticipantView):
    def get(self, request: Request, code: str, position: int) -> HttpResponse:
        return png(trials.trial_picture(self.secret, position))


class Rating(ParticipantView):
    def post(self, request: Request, code: str, position: int) -> HttpResponse:
        given = validated(bodies.Rating, request.data)
        # Rendering a `Response` would add a twentieth to the request's time.
        return JsonResponse({"may_go_on": trials.save_rating(self.secret, position, given)})


class LoadFailure(ParticipantView):
    def post(self, request: Request, code: str, position: int) -> Response:
        return Response({"may_go_on": trials.record_load_failure(self.secret, position)})


class Exit(ParticipantView):
    def post(self, request: Request, code: str) -> Response:
        outside_id = validated(bodies.Leaving, request.data)["outside_id"]
        visit = visit_with_receipt(self.bearer) or find_visit(self.secret)
        way_out = exits.exit_of(visit, outside_id)
        return Response(way_out._asdict() | {"receipt": visit.secret_hash})


class Withdraw(ParticipantView):
    @transaction.atomic
    def post(self, request: Request, code: str) -> Response:
        visit = find_visit(self.secret, lock=True)
        ending.withdraw(visit)
        return Response(state_of(visit))


class AnswerKey(ParticipantView):
    def get(self, request: Request, code: str) -> Response:
        visit = find_visit(self.secret)
        if not visit.study.is_simulated:
            raise NotFound
        return Response(answer_key(visit))


class ImageNames(ParticipantView):
    def get(self, request: Request, code: str) -> Response:
        study = get_object_or_404(Study, code=code, is_simulated=True)
        return Response(
            list(study.stimuli.filter(is_practice=False).values_list("name", flat=True))
        )
