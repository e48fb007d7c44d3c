from typing import cast

from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import PasswordChangeForm, SetPasswordForm
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from rest_framework.authtoken.models import Token

from intricacy_web.studies.api_tokens import issue_token, revoke_token
from intricacy_web.studies.views.frame import render_page


def account(request: HttpRequest) -> HttpResponse:
    user = cast(User, request.user)
    action = request.POST.get("action")
    # Whoever came in by the one-time link has no old password to give.
    form_class = PasswordChangeForm if user.has_usable_password() else SetPasswordForm
    form = form_class(user, request.POST if action == "password" else None)
    form.fields["new_password1"].help_text = "At least 8 characters, and not a common password."
    if form.is_valid():
        update_session_auth_hash(request, form.save())
        messages.success(request, "Your password is saved.")
        return redirect("admin:account")
    if action == "revoke_token":
        revoke_token(user)
    new_key = issue_token(user) if action == "new_token" else None
    context = {"form": form, "token": Token.objects.filter(user=user).first(), "new_key": new_key}
    return render_page(request, "studies/account.html", "Account", **context)
