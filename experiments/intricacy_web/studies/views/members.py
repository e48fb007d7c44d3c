from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.studies.access import has_role, study_view
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.team import add_member, remove_member, set_role
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.forms import MemberForm
from intricacy_web.studies.views.frame import render_study_page


@study_view(write=Role.OWNER)
def members(request: HttpRequest, study: Study) -> HttpResponse:
    form = MemberForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            add_member(study, **form.cleaned_data)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            return redirect("studies:members", study.pk)
    return render_study_page(
        request,
        study,
        "studies/members.html",
        "Team",
        form=form,
        members=study.memberships.select_related("user").order_by("-role", "user__username"),
        roles=Role.choices,
        is_owner=has_role(request.user, study, Role.OWNER),
    )


@study_view(write=Role.OWNER)
@require_POST
def change_member(request: HttpRequest, study: Study, member_id: int) -> HttpResponse:
    member = get_object_or_404(study.memberships, pk=member_id)
    with showing_refusals(request):
        role = MemberForm.base_fields["role"].clean(request.POST.get("role"))
        set_role(study, member.user.username, role)
        messages.success(request, f"{member.user} has the {Role(role).label.lower()} role.")
    return redirect("studies:members", study.pk)


@study_view(write=Role.OWNER)
@require_POST
def delete_member(request: HttpRequest, study: Study, member_id: int) -> HttpResponse:
    with showing_refusals(request):
        remove_member(study, get_object_or_404(study.memberships, pk=member_id))
    if has_role(request.user, study, Role.VIEWER):
        return redirect("studies:members", study.pk)
    return redirect("admin:index")
