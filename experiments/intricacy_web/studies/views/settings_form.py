"""The form for all of a study's settings."""

from collections.abc import Collection, Iterator
from copy import copy
from typing import Any

from django import forms
from django.core.exceptions import ValidationError
from django.http import QueryDict

from intricacy_web.forms.shared import SharedForm
from intricacy_web.studies import wording
from intricacy_web.studies.editing import EDITABLE, settings_of
from intricacy_web.studies.models import Study
from intricacy_web.studies.models.settings import Analysis, Protocol, Recruiting, Wording, names_in
from intricacy_web.studies.recruiting import SERVICE_SETTINGS, carried_over
from intricacy_web.studies.views.service_fields import ASKED, service_fields

SECTIONS = {
    "Name": ["name"],
    "Wording": names_in(Wording),
    "Procedure": names_in(Protocol),
    "Recruiting": [name for name in names_in(Recruiting) if name not in SERVICE_SETTINGS],
    "Analysis": names_in(Analysis),
}
ANY_SERVICE = "other"


class SettingsForm(SharedForm, forms.ModelForm[Study]):
    """Prolific and SONA have fields of their own. The page shows those of the service chosen."""

    class Meta:
        model = Study
        fields = EDITABLE
        widgets = {
            "consent_text": forms.Textarea({"rows": 12}),
            "instructions": forms.Textarea({"rows": 6}),
            "closing_questions": forms.Textarea({"rows": 3}),
        }

    def __init__(self, study: Study, data: QueryDict | None, locked: Collection[str]) -> None:
        initial = settings_of(study) | carried_over(study, ANY_SERVICE)
        self.locked = locked
        # By service, the name in this form of each of its settings.
        self.names = {ANY_SERVICE: {name: name for name in SERVICE_SETTINGS}}
        own: dict[str, forms.Field] = {}
        for service in ASKED:
            fields = service_fields(study, service)
            self.names[service] = {name: f"{service}_{name}" for name in fields}
            own |= {self.names[service][name]: field for name, field in fields.items()}
        self.base_fields = self.base_fields | own  # type: ignore[misc]
        super().__init__(data, instance=copy(study), initial=initial)
        self.fields["consent_text"].widget.attrs["placeholder"] = wording.consent_text(study)
        for name, field in self.fields.items():
            field.disabled = name in locked
            if isinstance(field, forms.IntegerField):
                field.widget.attrs |= _range_of(name)
            elif name in wording.STANDARD:
                field.widget.attrs["placeholder"] = wording.standard_text(study, name)

    def sections(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        return ((title, [self[name] for name in names]) for title, names in SECTIONS.items())

    def services(self) -> Iterator[tuple[str, list[forms.BoundField]]]:
        for service, names in self.names.items():
            yield service, [self[name] for name in names.values()]

    def relied_on(self) -> list[str]:
        seen = self.names.get(self["recruiter"].data, self.names[ANY_SERVICE])
        return ["recruiter"] if set(seen.values()) & set(self.changed_data) else []

    def changes(self) -> dict[str, Any]:
        changed = self.changed_data
        shown = {name: name for names in SECTIONS.values() for name in names if name in changed}
        for setting, name in self._chosen_service().items():
            if name in changed or "recruiter" in changed:
                shown[setting] = name
        return {setting: self.cleaned_data[name] for setting, name in shown.items()}

    def refuse(self, error: ValidationError) -> None:
        """Show what is wrong with each setting at the field that this person sees for it."""
        names = dict.fromkeys(SERVICE_SETTINGS) | self._chosen_service()
        for setting, messages in error.message_dict.items():
            self.add_error(names.get(setting, setting), ValidationError(messages))

    def _chosen_service(self) -> dict[str, str]:
        return self.names.get(self.cleaned_data["recruiter"], self.names[ANY_SERVICE])


def _range_of(name: str) -> dict[str, float]:
    low, high = Study._meta.get_field(name).validators[:2]  # type: ignore[union-attr]
    return {"min": low.limit_value, "max": high.limit_value}  # type: ignore[union-attr]
