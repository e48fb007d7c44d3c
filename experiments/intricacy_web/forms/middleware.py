"""A form that is sent twice, too late or while signed out leads back to a page that says so."""

from collections.abc import Callable
from datetime import timedelta
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import middleware as auth
from django.contrib.auth.views import redirect_to_login
from django.http import Http404, HttpRequest, HttpResponseBase, HttpResponseRedirect
from django.utils import timezone
from django.utils.crypto import salted_hmac
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from intricacy_web.forms.models import Submission

REMEMBERED = timedelta(minutes=10)
UNDER_WAY = "That was sent already, and is being carried out. Reload this page in a moment."
GONE = "That is no longer there: it was removed in another tab, or by a colleague."
SIGNED_OUT = "Your sign-in had ended, so nothing was changed. Sign in, and try again."


def page_of_form(request: HttpRequest) -> str:
    """The researcher's page from which a form was sent, or nothing for any other request."""
    if request.method != "POST" or not request.path_info.startswith("/admin/"):
        return ""
    page = request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(page, {request.get_host()}):
        return ""
    return urlsplit(page)._replace(scheme="", netloc="").geturl()


class SignInRequired(auth.LoginRequiredMiddleware):
    def handle_no_permission(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase]
    ) -> HttpResponseRedirect:
        # Django would return to the form's address, which may take nothing but a POST.
        if page := page_of_form(request):
            messages.error(request, SIGNED_OUT)
            return redirect_to_login(page, settings.LOGIN_URL)
        return super().handle_no_permission(request, view_func)


class ActOnce(MiddlewareMixin):
    """Answer a repeat of a form by leading where the first one led.

    Django masks the CSRF token anew for each page that it renders, so two requests with the same
    fields are the same form, from the same view of the page.
    """

    def process_view(self, request: HttpRequest, *_: Any) -> HttpResponseBase | None:
        page = page_of_form(request)
        if not (page and request.user.is_authenticated and "csrfmiddlewaretoken" in request.POST):
            return None
        Submission.objects.filter(sent_at__lt=timezone.now() - REMEMBERED).delete()
        submission, is_first = Submission.objects.get_or_create(digest=_digest(request))
        if is_first:
            request.META["intricacy.submission"] = submission.pk
            return None
        if not submission.led_to:
            messages.info(request, UNDER_WAY)
        return HttpResponseRedirect(submission.led_to or page)

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if isinstance(error, Http404) and (page := page_of_form(request)):
            messages.warning(request, GONE)
            return HttpResponseRedirect(page)
        return None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if digest := request.META.get("intricacy.submission"):
            submission = Submission.objects.filter(pk=digest)
            if isinstance(response, HttpResponseRedirect):
                submission.update(led_to=response.url)
            else:  # A refusal or a download changed nothing, so it may be asked for again.
                submission.delete()
        return response


def _digest(request: HttpRequest) -> str:
    """Keyed, because the fields may hold a password."""
    files = [(file.name, file.size) for _, sent in request.FILES.lists() for file in sent]
    content = repr((request.user.pk, request.path, sorted(request.POST.lists()), files))
    return salted_hmac("intricacy.submission", content, algorithm="sha256").hexdigest()
