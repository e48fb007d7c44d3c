"""The one-time link with which whoever starts the server signs in."""

from django.contrib import messages
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_GET

USED_UP = "That link is used up. Use your password, or get a new link with: intricacy sign-in"


class SignInTokens(PasswordResetTokenGenerator):
    """A token covers the time of the last sign-in, so using it also spends it."""

    key_salt = "intricacy.sign-in"


def sign_in_path(user: User) -> str:
    return reverse("sign-in", args=[user.pk, SignInTokens().make_token(user)])


@login_not_required
@require_GET
def sign_in(request: HttpRequest, user_id: int, token: str) -> HttpResponse:
    user = User.objects.filter(pk=user_id, is_active=True).first()
    if user and SignInTokens().check_token(user, token):
        login(request, user, backend="django.contrib.auth.backends.ModelBackend")
    elif not request.user.is_authenticated:
        messages.error(request, USED_UP)
    return redirect("admin:index")
