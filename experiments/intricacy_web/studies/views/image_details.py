"""The pages that change what images are called, and which belong together."""

from functools import partial
from typing import Any

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.urls import reverse

from intricacy.errors import InputError
from intricacy_web.forms.shared import SharedForm
from intricacy_web.studies.access import study_view
from intricacy_web.studies.images import groups as grouping
from intricacy_web.studies.images.editing import rename_image
from intricacy_web.studies.images.naming import MAX_NAME_LENGTH
from intricacy_web.studies.lifecycle.locking import lock_reason
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.views.frame import render_study_page


class DetailsForm(SharedForm, forms.Form):
    name = forms.CharField(
        max_length=MAX_NAME_LENGTH,
        help_text="Exports and imports use it. Participants never see it.",
    )
    group = forms.CharField(
        max_length=grouping.MAX_GROUP_LENGTH,
        required=False,
        help_text="Shared by images that belong together. Empty if this one stands alone.",
    )


class GroupsForm(forms.Form):
    pasted = forms.CharField(
        label="Paste the two columns",
        required=False,
        strip=False,
        widget=forms.Textarea(
            {"rows": 8, "placeholder": "harbour.jpg, harbour\nharbour-blurred.jpg, harbour"}
        ),
    )
    file = forms.FileField(
        label="Or choose a table",
        required=False,
        help_text="CSV or Excel, with the headers image and group.",
    )

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        if not self.errors and bool(given["pasted"].strip()) == bool(given["file"]):
            raise forms.ValidationError("Either paste a table or choose a file.")
        return given


@study_view(read=Role.EDITOR)
def details(request: HttpRequest, study: Study, stimulus_id: int) -> HttpResponse:
    stimulus = get_object_or_404(study.stimuli, pk=stimulus_id)
    form = DetailsForm(
        request.POST or None, initial={"name": stimulus.name, "group": stimulus.group}
    )
    if lock_reason(study, spares_imports=stimulus.is_practice) and not form.is_bound:
        form.fields["name"].widget.attrs["readonly"] = True
        form.fields["name"].help_text = "It is locked with the design, as the data refer to it."
    if form.is_valid():
        try:
            with transaction.atomic():
                rename_image(study, stimulus, form.cleaned_data["name"])
                itself = study.stimuli.filter(pk=stimulus_id)
                grouping.set_group(study, itself, form.cleaned_data["group"])
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"{stimulus.name} is saved.")
            listing = reverse("studies:images", args=[study.pk])
            return redirect(listing + "?practice" * stimulus.is_practice)
    context = {"form": form, "stimulus": stimulus}
    return render_study_page(request, study, "studies/image_details.html", stimulus.name, **context)


@study_view(read=Role.EDITOR)
def groups(request: HttpRequest, study: Study) -> HttpResponse:
    form = GroupsForm(request.POST, request.FILES) if request.method == "POST" else GroupsForm()
    if form.is_valid():
        table = form.cleaned_data["file"] or grouping.pasted_table(form.cleaned_data["pasted"])
        warn = partial(messages.warning, request)
        try:
            changed = grouping.set_groups(study, grouping.read_groups(table, warn), warn)
        except InputError as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, f"Images whose group changed: {changed:,}.")
            return redirect("studies:images", study.pk)
    grouped = study.stimuli.filter(is_practice=False).exclude(group="")
    counts = grouped.aggregate(images=Count("pk"), groups=Count("group", distinct=True))
    return render_study_page(
        request, study, "studies/image_groups.html", "Groups", form=form, grouped=counts
    )
