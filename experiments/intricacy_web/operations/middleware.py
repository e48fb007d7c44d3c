import re

from django.http import HttpRequest, HttpResponseBase
from django.template.response import SimpleTemplateResponse
from django.urls import resolve

from intricacy_web.studies.middleware import Handler

PARTICIPANTS_API = re.compile(r"/s/[^/]+/api/")


def skip_the_rest_for_participants(respond: Handler) -> Handler:
    """The later middleware is about signed-in people, and would slow every rating."""

    def shortened(request: HttpRequest) -> HttpResponseBase:
        if not PARTICIPANTS_API.match(request.path_info):
            return respond(request)
        found = request.resolver_match = resolve(request.path_info)
        response: HttpResponseBase = found.func(request, **found.kwargs)
        return response.render() if isinstance(response, SimpleTemplateResponse) else response

    return shortened
