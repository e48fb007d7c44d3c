"""The checklist, and what is done to a study as a whole."""

from typing import cast
from urllib.parse import urlsplit

from django.contrib import messages
from django.contrib.auth.models import User
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.studies import consent, editing, wording
from intricacy_web.studies.access import has_role, study_view
from intricacy_web.studies.deleting import delete_study, deletion_obstacle
from intricacy_web.studies.images.editing import can_set_aside, set_practice_aside
from intricacy_web.studies.lifecycle.checklist import checklist, count_images
from intricacy_web.studies.lifecycle.locking import IMPORTED, RATED, lock_reason, ratings_of
from intricacy_web.studies.lifecycle.states import change_state, why_closed
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.recruiting import entry_link
from intricacy_web.studies.screens import Screens
from intricacy_web.studies.services import MADE_UP_ID
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.forms import ConsentForm
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.uploading import UPLOAD_LIMITS

LOCAL_HOSTS = {"127.0.0.1", "localhost", "::1"}


@study_view()
def setup(request: HttpRequest, study: Study) -> HttpResponse:
    posted = request.POST if request.method == "POST" else None
    consent_form = ConsentForm(posted, initial={"text": consent.draft(study)})
    if consent_form.is_valid():
        try:
            editing.change_settings(study, {"consent_text": consent_form.cleaned_data["text"]})
        except (InputError, ValidationError) as error:
            consent_form.add_error("text", " ".join(getattr(error, "messages", [str(error)])))
            study.refresh_from_db()
        else:
            messages.success(request, "The consent text is saved.")
            return redirect("studies:setup", study.pk)
    items, counts = checklist(study), count_images(study)
    link = urlsplit(entry_link(request, study))
    locked = lock_reason(study)
    return render_study_page(
        request,
        study,
        "studies/setup.html",
        "Setup",
        items={item.key: item for item in items},
        obstacles=[item for item in items if item.problem],
        counts=counts,
        can_set_aside=can_set_aside(study, counts),
        first_images=study.stimuli.filter(is_practice=False).order_by("pk")[:10],
        first_practice=study.stimuli.filter(is_practice=True).order_by("pk")[:10],
        locked=locked,
        locked_by_visits=locked not in ("", RATED, IMPORTED),
        practice_is_locked=locked not in ("", IMPORTED),
        limits=UPLOAD_LIMITS,
        consent_form=consent_form,
        consent_text=wording.consent_text(study),
        may_promise_anonymity=consent.may_promise_anonymity(study),
        screens=Screens.of(study),
        why_closed=why_closed(study),
        test_runs=study.visits.filter(kind="preview").exclude(recruiter="").order_by("-pk")[:3],
        made_up_id=MADE_UP_ID,
        plain_link=link._replace(query="").geturl(),
        link_is_local=link.hostname in LOCAL_HOSTS,
        is_owner=has_role(request.user, study, Role.OWNER),
    )


@study_view()
@require_POST
def act(request: HttpRequest, study: Study) -> HttpResponse:
    """Each of the Setup page's buttons."""
    with showing_refusals(request):
        match request.POST.get("action"):
            case "open" | "paused" | "closed" as state:
                change_state(study, state)
                messages.success(request, f"The study is {state}.")
            case "allow_test_runs":
                editing.allow_test_runs(study)
            case "set_practice_aside":
                count = set_practice_aside(study)
                messages.success(request, f"Images set aside for practice: {count}.")
            case "no_practice":
                editing.change_settings(study, {"practice_trials": 0})
            case "end_visits":
                editing.end_unrated_visits(study)
                messages.success(request, "The visits without ratings have ended.")
            case "duplicate" | "duplicate_simulated" as action:
                owner = cast(User, request.user)
                study = editing.duplicate_study(study, owner, action == "duplicate_simulated")
                messages.success(request, "This is the copy: a draft, with no ratings.")
    return redirect("studies:setup", study.pk)


@study_view(read=Role.OWNER, write=Role.OWNER)
def delete(request: HttpRequest, study: Study) -> HttpResponse:
    if request.method == "POST":
        with showing_refusals(request):
            delete_study(study)
            messages.success(request, f"“{study}” is deleted.")
            return redirect("admin:index")
    obstacle = deletion_obstacle(study)
    context = {"obstacle": obstacle, "ratings": 0 if obstacle else ratings_of(study).count()}
    return render_study_page(request, study, "studies/delete.html", "Delete", **context)
