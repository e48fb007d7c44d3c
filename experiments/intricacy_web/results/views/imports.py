from typing import cast

from django.contrib import messages
from django.contrib.auth.models import User
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.results.import_form import ImportForm, run_import
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Study
from intricacy_web.studies.views.frame import render_study_page


@study_view()
def imports(request: HttpRequest, study: Study) -> HttpResponse:
    form = ImportForm(request.POST, request.FILES) if request.method == "POST" else ImportForm()
    if form.is_valid():
        try:
            source = run_import(study, cast(User, request.user), form.cleaned_data)
        except InputError as error:
            form.add_error(None, f"Nothing was imported. {error}")
        else:
            messages.success(request, f"Imported {source.values:,} {source.kind} from {source}.")
            return redirect("results:import", study.pk)
    return render_study_page(
        request,
        study,
        "results/import.html",
        "Import",
        form=form,
        imports=study.imports.select_related("by").order_by("-pk"),
    )


@study_view()
@require_POST
def remove(request: HttpRequest, study: Study, import_id: int) -> HttpResponse:
    from intricacy_web.results.importing import remove_import  # loads NumPy

    source = get_object_or_404(study.imports, pk=import_id)
    remove_import(source)
    messages.success(request, f"Removed what was imported from {source}.")
    return redirect("results:import", study.pk)
