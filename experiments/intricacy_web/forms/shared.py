"""A form for something that two people may be editing at once."""

import json
from typing import Any

from django import forms
from django.utils.text import Truncator

OPENED = "opened_with"


class SharedForm(forms.BaseForm):
    """Saves only what this person changed, and asks before it replaces what someone else did.

    List it first among a form's bases, and render `hidden_fields`. The page then carries the values
    that it was opened with. `changed_data` names what this person changed since, and `cleaned_data`
    has the stored value of each field that only someone else changed.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields[OPENED] = forms.JSONField(required=False, widget=forms.HiddenInput)
        self.initial = {**self.initial, OPENED: self._stored()}

    @property
    def changed_data(self) -> list[str]:
        opened = self._opened()
        return [name for name in opened if self._differs(name, opened[name])]

    def relied_on(self) -> list[str]:
        """Fields that this person's changes were made for, and mean nothing without."""
        return []

    def clean(self) -> dict[str, Any] | None:
        opened, mine = self._opened(), [*self.changed_data, *self.relied_on()]
        self.cleaned_data.pop(OPENED, None)
        for name, stored in self._stored().items():
            if stored == opened[name] or not self._differs(name, stored):
                continue
            if name not in mine:
                self.cleaned_data[name] = self[name].initial
            elif name in self.cleaned_data:
                self.add_error(name, _conflict(self.fields[name], stored))
                opened[name] = stored  # They have been told, so the next save goes through.
        self.data = self.data.copy()  # type: ignore[attr-defined]
        self.data[self.add_prefix(OPENED)] = json.dumps(opened)
        return super().clean()

    def _stored(self) -> dict[str, Any]:
        """Each field that a person can change, as the page would show it now."""
        values = {
            name: field.prepare_value(self.get_initial_for_field(field, name))
            for name, field in self.fields.items()
            if not (field.disabled or field.widget.is_hidden)
        }
        return dict(json.loads(json.dumps(values, default=str)))

    def _opened(self) -> dict[str, Any]:
        stored = self._stored()
        try:
            opened = dict(json.loads(self.data.get(self.add_prefix(OPENED), "{}")))
        except (TypeError, ValueError):
            return stored
        return {name: opened.get(name, value) for name, value in stored.items()}

    def _differs(self, name: str, value: Any) -> bool:
        """Whether what was sent for this field is other than `value`."""
        return self.fields[name].has_changed(_as_typed(value), _as_typed(self[name].data))


def _as_typed(value: Any) -> Any:
    """Browsers send line ends as CR LF, which would make an untouched text look changed."""
    return value.replace("\r\n", "\n").strip() if isinstance(value, str) else value


def _conflict(field: forms.Field, stored: Any) -> str:
    labels = {str(value): str(label) for value, label in getattr(field, "choices", ())}
    values = stored if isinstance(stored, list) else [] if stored in (None, "") else [stored]
    shown = ", ".join(labels.get(str(value), str(value)) for value in values)
    change = f"changed this to “{Truncator(shown).chars(300)}”" if shown else "emptied this"
    return f"Someone else {change} after you opened the page. Save again to replace it with yours."
