from typing import Any, cast

from django.contrib.auth.models import User
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from intricacy_web.studies.editing import create_study
from intricacy_web.studies.models import Role
from intricacy_web.studies.overview import overview
from intricacy_web.studies.views.forms import NewStudyForm
from intricacy_web.studies.views.frame import render_page


def home_context(request: HttpRequest, context: dict[str, Any]) -> dict[str, Any]:
    page = Paginator(overview(request.user), 50).get_page(request.GET.get("page"))
    return context | {"page": page, "roles": Role.choices}


def new_study(request: HttpRequest) -> HttpResponse:
    form = NewStudyForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        study = create_study(cast(User, request.user), **form.cleaned_data)
        return redirect("studies:setup", study.pk)
    return render_page(request, "studies/new.html", "New study", form=form)
