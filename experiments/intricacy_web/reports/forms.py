from django import forms
from django.http import QueryDict

from intricacy.criteria import check_name, parse_keywords
from intricacy.errors import InputError
from intricacy_web.forms.shared import OPENED, SharedForm
from intricacy_web.reports.models import Codebook, Criterion

MAX_CRITERIA = 30


def _measure_choices() -> list[tuple[str, str]]:
    from intricacy.measures import MEASURES

    return [(measure.name, measure.label) for measure in MEASURES.values()]


class CriterionForm(SharedForm, forms.ModelForm[Criterion]):
    measures = forms.MultipleChoiceField(
        choices=_measure_choices, required=False, widget=forms.CheckboxSelectMultiple
    )

    class Meta:
        model = Criterion
        fields = ["name", "keywords", "measures"]
        widgets = {"keywords": forms.Textarea({"rows": 3, "spellcheck": "false"})}

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        try:
            check_name(name)
        except InputError as error:
            raise forms.ValidationError(str(error)) from None
        return name

    def clean_keywords(self) -> str:
        try:
            return ", ".join(parse_keywords(self.cleaned_data["keywords"]))
        except InputError as error:
            raise forms.ValidationError(str(error)) from None


class _CriteriaFormSet(forms.BaseInlineFormSet[Criterion, Codebook, CriterionForm]):
    """A colleague may have added, changed or deleted criteria since the page was opened."""

    def __init__(self, data: QueryDict | None, *, instance: Codebook) -> None:
        super().__init__(data, instance=instance)
        self.revived: list[str] = []
        if data is not None and self.management_form.is_valid():
            self.data = self._without_deleted(data)
            del self.management_form

    def _without_deleted(self, data: QueryDict) -> QueryDict:
        """The rows of criteria that are gone are dropped or, if they were edited, made new."""
        stored = {str(criterion.pk) for criterion in self.get_queryset()}
        old, new = [], []
        for row in map(self.add_prefix, map(str, range(self.total_form_count()))):
            if not (pk := data.get(f"{row}-id")):
                new.append(row)
            elif pk in stored:
                old.append(row)
            elif f"{row}-DELETE" not in data and CriterionForm(data, prefix=row).changed_data:
                self.revived.append(data.get(f"{row}-name", ""))
                new.insert(0, row)
        renumbered = QueryDict(mutable=True)
        renumbered[self.add_prefix("INITIAL_FORMS")] = str(len(old))
        renumbered[self.add_prefix("TOTAL_FORMS")] = str(len(old) + len(new))
        for index, row in enumerate(old + new):
            names = [*CriterionForm.base_fields, "DELETE", *(["id", OPENED] * (index < len(old)))]
            for name in names:
                if values := data.getlist(f"{row}-{name}"):
                    renumbered.setlist(f"{self.add_prefix(str(index))}-{name}", values)
        return renumbered

    def clean(self) -> None:
        super().clean()
        shown = [form.instance.pk for form in self.initial_forms]
        names = {row.name.casefold() for row in self.get_queryset().exclude(pk__in=shown)}
        # Of two with one name, the error goes to the one that was just typed.
        for form in sorted(self.forms, key=lambda form: "name" in form.changed_data):
            if "name" in form.cleaned_data and not form.cleaned_data["DELETE"]:
                if (name := form.cleaned_data["name"].casefold()) in names:
                    form.add_error("name", "Another criterion has the same name.")
                names.add(name)
        if len(names) > MAX_CRITERIA:
            raise forms.ValidationError(f"A study can have at most {MAX_CRITERIA} criteria.")
        if self.revived:
            raise forms.ValidationError(
                f"Someone else deleted “{'”, “'.join(self.revived)}” after you opened the page. "
                "Save again to add your version anew, without its codes, or tick Delete under it."
            )


CriteriaFormSet = forms.inlineformset_factory(
    Codebook,
    Criterion,
    CriterionForm,
    _CriteriaFormSet,
    extra=1,
    max_num=MAX_CRITERIA,
    validate_max=True,
)
