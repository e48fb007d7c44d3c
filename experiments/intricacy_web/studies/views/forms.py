from collections.abc import Collection, Iterator
from copy import copy
from typing import Any

from django import forms
from django.http import QueryDict

from intricacy_web.studies import wording
from intricacy_web.studies.editing import EDITABLE, settings_of
from intricacy_web.studies.models import Plate, Role, Study
from intricacy_web.studies.models.settings import (
    Analysis,
    Protocol,
    Recruiting,
    Wording,
    names_in,
)

SECTIONS = {
    "Name": ["name"],
    "Wording": names_in(Wording),
    "Procedure": names_in(Protocol),
    "Recruiting": names_in(Recruiting),
    "Analysis": names_in(Analysis),
}


class NewStudyForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = ["name", "is_simulated"]
        widgets = {"name": forms.TextInput({"autofocus": True})}
        help_texts = {"name": "For you and your team. Participants do not see it."}


class SettingsForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = EDITABLE
        widgets = {
            "consent_text": forms.Textarea({"rows": 8}),
            "instructions": forms.Textarea({"rows": 6}),
            "closing_questions": forms.Textarea({"rows": 3}),
        }

    def __init__(self, study: Study, data: QueryDict | None, locked: Collection[str]) -> None:
        super().__init__(data, instance=copy(study))
        self.locked = locked
        self.initial |= settings_of(study)
        self.fields["consent_text"].widget.attrs["placeholder"] = wording.consent_text(study)
        for name, field in self.fields.items():
            field.disabled = name in locked
            # Only what this person changed is saved, so a page left open undoes nobody's work.
            field.show_hidden_initial = True
            if isinstance(field, forms.IntegerField):
                field.widget.attrs |= _range_of(name)
            elif name in wording.STANDARD:
                field.widget.attrs["placeholder"] = wording.standard_text(study, name)

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in SECTIONS.items())

    def changes(self) -> dict[str, Any]:
        return {name: self.cleaned_data[name] for name in self.changed_data}


def _range_of(name: str) -> dict[str, float]:
    low, high = Study._meta.get_field(name).validators[:2]  # type: ignore[union-attr]
    return {"min": low.limit_value, "max": high.limit_value}  # type: ignore[union-attr]


class PlateForm(forms.ModelForm[Plate]):
    file = forms.FileField(label="Picture of the plate")
    field_order = ["file", "answer"]

    class Meta:
        model = Plate
        fields = ["answer"]


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)
