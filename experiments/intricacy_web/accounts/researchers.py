"""The superuser's pages. Accounts are deactivated and never deleted, so logs keep their names."""

from django.conf import settings
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.db.models.functions import Lower
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect

from intricacy_web.accounts.forms import InvitationForm, ResearcherForm, password_form
from intricacy_web.accounts.links import invitation_path
from intricacy_web.studies.views.frame import render_page


def researchers(request: HttpRequest) -> HttpResponse:
    _require_superuser(request)
    # `is_staff` is what lets an account into the admin.
    form = InvitationForm(request.POST or None, instance=User(is_staff=True))
    if form.is_valid():
        form.instance.set_unusable_password()
        return redirect("accounts:researcher", form.save().pk)
    people = User.objects.order_by("-is_active", Lower("username"))
    return render_page(
        request, "accounts/researchers.html", "Researchers", form=form, people=people
    )


def researcher(request: HttpRequest, user_id: int) -> HttpResponse:
    _require_superuser(request)
    person = get_object_or_404(User, pk=user_id)
    is_own, action = person == request.user, request.POST.get("action")
    edited = User.objects.get(pk=user_id)  # A refused form leaves its values in its instance.
    form = ResearcherForm(request.POST if action == "save" else None, is_own, instance=edited)
    password = password_form(person, request.POST if action == "password" and not is_own else None)
    if form.is_valid():
        messages.success(request, f"The account of {form.save()} is saved.")
        return redirect("accounts:researchers")
    if password.is_valid():
        messages.success(request, f"{password.save()} has a new password.")
        return redirect("accounts:researchers")
    link = ""
    if "link" in request.GET or not person.has_usable_password():
        link = request.build_absolute_uri(settings.PUBLIC_URL + invitation_path(person))
    context = {"person": person, "form": form, "password": password, "link": link}
    return render_page(request, "accounts/researcher.html", person.username, **context)


def _require_superuser(request: HttpRequest) -> None:
    if not request.user.is_superuser:
        raise PermissionDenied("Only a superuser manages accounts.")
