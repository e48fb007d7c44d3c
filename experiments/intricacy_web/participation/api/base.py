"""What every endpoint of the participants' API shares."""

from typing import IO, Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from rest_framework.exceptions import ParseError
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from intricacy.errors import InputError
from intricacy_web.participation.codes import secret_hash
from intricacy_web.participation.limits import MAX_BODY_BYTES
from intricacy_web.participation.refusals import Reason, RefusalError


class _Parser(JSONParser):
    def parse(self, stream: IO[Any], *arguments: Any, **options: Any) -> Any:
        try:
            return super().parse(stream, *arguments, **options)
        except RecursionError:
            raise ParseError("The JSON is nested too deeply.") from None


class _OnlyJSON(DefaultContentNegotiation):
    def select_renderer(self, request: Request, renderers: Any, format_suffix: Any = None) -> Any:
        return renderers[0], renderers[0].media_type


class ParticipantView(APIView):
    """Sessions and cookies are ignored: no other site, and no signed-in researcher, counts here."""

    authentication_classes = ()
    permission_classes = ()
    parser_classes = (_Parser,)
    renderer_classes = (JSONRenderer,)
    content_negotiation_class = _OnlyJSON
    metadata_class = None
    schema = None
    max_body_bytes = MAX_BODY_BYTES

    @property
    def bearer(self) -> str:
        return str(self.request.META.get("HTTP_AUTHORIZATION", "")).removeprefix("Bearer ")

    @property
    def secret(self) -> str:
        if hashed := secret_hash(self.kwargs["code"], self.bearer):
            return hashed
        raise RefusalError(Reason.UNKNOWN_CODE)

    def initial(self, request: Request, *arguments: Any, **options: Any) -> None:
        length = request.META.get("CONTENT_LENGTH") or ""
        if length.isdecimal() and int(length) > self.max_body_bytes:
            raise RefusalError(Reason.TOO_LARGE)
        super().initial(request, *arguments, **options)

    def perform_authentication(self, request: Request) -> None:
        """There is no user to find."""

    def handle_exception(self, error: Exception) -> Response:
        """Every refusal has a `reason`, by which the page tells it from a proxy's."""
        if isinstance(error, InputError):  # a stored picture is lost, which may be put right
            return Response({"detail": str(error)}, 503)
        if not isinstance(error, RefusalError):
            response = super().handle_exception(error)
            response.data = {"reason": "invalid", "detail": str(error)}
            return response
        return refusal(error)

    def dispatch(self, request: HttpRequest, *arguments: Any, **options: Any) -> HttpResponseBase:
        response = super().dispatch(request, *arguments, **options)
        # One address gives each visit something different.
        response["Cache-Control"] = "no-store"
        return response


def refusal(error: RefusalError, **more: Any) -> Response:
    status, detail = error.reason.value
    return Response({"reason": error.reason.name.lower(), "detail": detail} | more, status)


def png(content: bytes) -> HttpResponse:
    return HttpResponse(content, content_type="image/png")
