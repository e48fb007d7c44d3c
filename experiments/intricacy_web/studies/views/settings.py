from django.contrib import messages
from django.core.exceptions import ValidationError
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from intricacy.errors import InputError
from intricacy_web.studies.access import study_view
from intricacy_web.studies.editing import change_settings
from intricacy_web.studies.images.plates import add_plate, remove_plate
from intricacy_web.studies.lifecycle.locking import lock_reason, locked_settings
from intricacy_web.studies.limits import MAX_PLATES
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import Analysis, names_in
from intricacy_web.studies.views.feedback import showing_refusals
from intricacy_web.studies.views.forms import PlateForm
from intricacy_web.studies.views.frame import render_study_page
from intricacy_web.studies.views.settings_form import SettingsForm


@study_view()
def settings(request: HttpRequest, study: Study) -> HttpResponse:
    locked = lock_reason(study)
    if request.method == "POST":
        # As the page was when it was opened: a change that is locked by now must be refused aloud.
        form = SettingsForm(study, request.POST, locked=request.POST.getlist("locked"))
    else:
        form = SettingsForm(study, None, locked=locked_settings(locked))
    if form.is_valid():
        try:
            change_settings(study, form.changes())
        except ValidationError as error:
            form.refuse(error)
        except InputError as error:
            form.add_error(None, str(error))
            study.refresh_from_db()
        else:
            messages.success(request, "The settings are saved.")
            refits = locked and form.changes().keys() & names_in(Analysis)
            return redirect("results:dashboard" if refits else "studies:setup", study.pk)
    context = {"form": form, "locked": locked}
    return render_study_page(request, study, "studies/settings.html", "Settings", **context)


@study_view()
def plates(request: HttpRequest, study: Study) -> HttpResponse:
    form = PlateForm(request.POST, request.FILES) if request.method == "POST" else PlateForm()
    if form.is_valid():
        with showing_refusals(request):
            add_plate(study, **form.cleaned_data)
        return redirect("studies:plates", study.pk)
    return render_study_page(
        request,
        study,
        "studies/plates.html",
        "Plates",
        form=form,
        plates=study.plates.order_by("pk"),
        max_plates=MAX_PLATES,
        locked=lock_reason(study, spares_imports=True),
    )


@study_view()
@require_POST
def delete_plate(request: HttpRequest, study: Study, plate_id: int) -> HttpResponse:
    with showing_refusals(request):
        remove_plate(study, get_object_or_404(study.plates, pk=plate_id))
    return redirect("studies:plates", study.pk)
