from django import forms

from intricacy_web.forms.shared import SharedForm
from intricacy_web.studies.models import Plate, Role, Study
from intricacy_web.studies.models.settings import MAX_TEXT_LENGTH


class NewStudyForm(forms.ModelForm[Study]):
    class Meta:
        model = Study
        fields = ["name", "is_simulated"]
        widgets = {"name": forms.TextInput({"autofocus": True})}
        help_texts = {"name": "For you and your team. Participants do not see it."}


class ConsentForm(SharedForm, forms.Form):
    text = forms.CharField(
        label="Consent text", max_length=MAX_TEXT_LENGTH, widget=forms.Textarea({"rows": 12})
    )


class PlateForm(forms.ModelForm[Plate]):
    file = forms.FileField(label="Picture of the plate")
    field_order = ["file", "answer"]

    class Meta:
        model = Plate
        fields = ["answer"]


class MemberForm(forms.Form):
    username = forms.CharField(label="User name", max_length=150)
    role = forms.TypedChoiceField(choices=Role.choices, coerce=int)
