from typing import cast

from django import forms
from django.contrib import messages
from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize

from intricacy.errors import InputError
from intricacy_web.participation.models import Exclusion, Trial, Visit
from intricacy_web.results import read
from intricacy_web.results.exclusions import MAX_REASON_LENGTH, set_excluded
from intricacy_web.results.funnel import IS_LEFT_OUT
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.selection import ticked

PER_PAGE = 50
RECENT_DECISIONS = 20
GROUPS = {
    "all": Q(),
    "flagged": Q(rater__is_flagged=True, status=Visit.Status.FINISHED),
    "excluded": Q(is_excluded=True),
    "unscored": IS_LEFT_OUT & Q(is_excluded=False),
    "unfinished": ~Q(status=Visit.Status.FINISHED),
}
DECISION = forms.ChoiceField(choices=[("exclude", "Exclude"), ("restore", "Restore")])
REASON = forms.CharField(
    max_length=MAX_REASON_LENGTH, error_messages={"required": "Give a reason, for the log."}
)


@study_view()
def participants(request: HttpRequest, study: Study) -> HttpResponse:
    from intricacy.scoring import FLAGS

    if request.method == "POST" and _decide(request, study):
        return redirect(request.get_full_path())
    group = request.GET.get("show", "")
    group = group if group in GROUPS else "all"
    visits = read.participants(study).filter(GROUPS[group])
    log = Exclusion.objects.filter(visit__study=study).select_related("visit", "by")
    return render_study_page(
        request,
        study,
        "results/participants.html",
        "Participants",
        page=Paginator(visits, PER_PAGE).get_page(request.GET.get("page")),
        groups=GROUPS,
        group=group,
        ticked=request.POST.getlist("visit"),
        is_current=read.is_current(study),
        flags=FLAGS,
        log=log.order_by("-pk")[:RECENT_DECISIONS],
    )


@study_view()
def participant(request: HttpRequest, study: Study, visit_id: int) -> HttpResponse:
    from intricacy.scoring import FLAGS

    visit = get_object_or_404(read.participants(study), pk=visit_id)
    if request.method == "POST" and _decide(request, study):
        return redirect(request.get_full_path())
    checks = visit.trials.filter(kind=Trial.Kind.ATTENTION, rating__isnull=False)
    return render_study_page(
        request,
        study,
        "results/participant.html",
        visit.label,
        visit=visit,
        is_current=read.is_current(study),
        flags=FLAGS,
        rated=visit.trials.filter(kind=Trial.Kind.MAIN, rating__isnull=False).count(),
        skipped=visit.trials.left_out().filter(kind=Trial.Kind.MAIN).count(),
        checks=checks.count(),
        failed_checks=checks.failed_checks().count(),
        lost_focus=visit.trials.filter(lost_focus=True).count(),
        incidents=visit.incidents.order_by("-pk").select_related("stimulus")[:RECENT_DECISIONS],
        answers=visit.answers.order_by("position"),
        log=visit.exclusions.select_related("by").order_by("-pk"),
    )


def _decide(request: HttpRequest, study: Study) -> bool:
    """False if it was refused, and the page must give back what was ticked and typed."""
    with showing_refusals(request):
        visits = ticked(request, "visit", "participants")
        excluded = DECISION.clean(request.POST.get("decision")) == "exclude"
        reason = REASON.clean(request.POST.get("reason"))
        count = set_excluded(study, visits, excluded, reason, cast(User, request.user))
        if not count:
            state = "excluded already" if excluded else "not excluded"
            raise InputError(f"Nothing was changed or logged: whoever you chose is {state}.")
        done = "Excluded" if excluded else "Restored"
        messages.success(request, f"{done} {count} participant{pluralize(count)}.")
        return True
    return False
