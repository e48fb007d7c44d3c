from django import forms

from intricacy_web.forms.shared import OPENED, SharedForm
from intricacy_web.studies.models import Study
from tests.factories import make_study

FIELDS = ["name", "instructions", "language", "show_number", "pass_mark"]


class Editor(SharedForm, forms.ModelForm):
    class Meta:
        model = Study
        fields = FIELDS


def page(form=None):
    """What a browser would send from the page of a form, untouched."""
    form = form or Editor(instance=Study.objects.get())
    values = {field.name: field.value() for field in form}
    return {
        name: str(value).replace("\n", "\r\n")
        for name, value in values.items()
        if value not in (None, False)
    }


def save(data):
    form = Editor(data, instance=Study.objects.get())
    if form.is_valid():
        form.save()
    return form


def test_two_editors_of_different_fields_both_keep_their_work():
    make_study(instructions="Two\nlines.")
    first, second = page(), page()
    save(first | {"instructions": "New.", "show_number": "on", "pass_mark": "3"})
    assert save(second | {"name": "Rooms"}).changed_data == ["name"]
    assert Study.objects.values_list(*FIELDS).get() == ("Rooms", "New.", "en", True, 3)


def test_the_same_field_is_replaced_only_after_asking():
    make_study()
    first, second = page(), page()
    save(first | {"name": "Rooms", "language": "it"})
    refused = save(second | {"name": "Streets"})
    assert "changed this to “Rooms”" in refused.errors["name"][0]
    assert Study.objects.get().name == "Rooms"
    assert not save(page(refused)).errors
    assert Study.objects.values_list("name", "language").get() == ("Streets", "it")


def test_the_same_change_by_both_is_no_conflict():
    make_study()
    first, second = page(), page()
    assert not any(save(data | {"name": "Rooms"}).errors for data in [first, second])


def test_a_form_without_its_opening_values_is_compared_with_what_is_stored():
    make_study()
    data = page() | {"name": "Rooms"}
    del data[OPENED]
    assert save(data).changed_data == ["name"]
