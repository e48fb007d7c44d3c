"""The pages by which people get into their own account, and look after it."""

from typing import cast

from axes.utils import reset
from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_safe
from rest_framework.authtoken.models import Token

from intricacy_web.accounts.forms import password_form
from intricacy_web.accounts.links import holder_of
from intricacy_web.studies.api_tokens import issue_token, revoke_token
from intricacy_web.studies.views.frame import render_page

CAME_BY_LINK = "came_by_link"  # in the session, until a password is set
USED_UP = "That link has been used, or is over three days old. Ask for a new one."


@login_not_required
@require_GET
def sign_in(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    if not (user := holder_of(user_id, token)):
        return _used_up(request, user_id)
    _sign_in_as(request, user)
    request.session[CAME_BY_LINK] = True
    return redirect("admin:index")


@login_not_required
@never_cache
def invitation(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    if not (user := holder_of(user_id, token)):
        return _used_up(request, user_id)
    form = password_form(user, request.POST or None)
    if form.is_valid():
        _sign_in_as(request, form.save())
        messages.success(request, f"Your password is saved. Your user name is {user}.")
        return redirect("admin:index")
    return render_page(request, "accounts/invitation.html", "Choose a password", form=form)


def _sign_in_as(request: HttpRequest, user: User) -> None:
    login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    reset(username=user.username)


def _used_up(request: HttpRequest, user_id: int) -> HttpResponse:
    if request.user.pk != user_id:
        messages.error(request, USED_UP)
    return redirect("admin:index")


@require_safe
def signed_in(request: HttpRequest) -> HttpResponse:
    """Asked before a form is sent. Whoever is signed out gets a redirect instead."""
    return HttpResponse(status=204)


def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    action = request.POST.get("action")
    asks_old = user.has_usable_password() and not request.session.get(CAME_BY_LINK)
    form = password_form(user, request.POST if action == "password" else None, asks_old)
    token = Token.objects.filter(user=user).first()
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        request.session.pop(CAME_BY_LINK, None)
        revoked = " Your API token has stopped working, so make a new one." if token else ""
        messages.success(request, f"Your password is saved.{revoked}")
        return redirect("accounts:account")
    new_key = None
    if action in ("new_token", "revoke_token"):
        # A reload sends the form again, and must leave alone the token that it made.
        if request.POST.get("token_of", "") != (token.created.isoformat() if token else ""):
            messages.info(request, "Your token is unchanged. It is shown only when it is made.")
            return redirect("accounts:account")
        if action == "revoke_token":
            revoke_token(user)
            messages.success(request, "Your token has stopped working.")
            return redirect("accounts:account")
        new_key, token = issue_token(user), Token.objects.get(user=user)
    context = {"form": form, "token": token, "new_key": new_key}
    return render_page(request, "accounts/account.html", "Account", **context)
