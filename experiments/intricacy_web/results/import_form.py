"""What an import is given, from the page and from the API alike."""

import math
from typing import Any

from django import forms
from django.contrib.auth.models import User
from django.core.files import File

from intricacy.errors import InputError
from intricacy_web.results.models import Import
from intricacy_web.studies.limits import MB
from intricacy_web.studies.models import Study

MAX_TABLE_BYTES = 200 * MB
COLUMNS = ("participant", "image", "rating")


def check_size(file: "File[Any]") -> None:
    if (file.size or 0) > MAX_TABLE_BYTES:
        raise forms.ValidationError(f"The limit for a table is {MAX_TABLE_BYTES // MB} MB.")


class ImportForm(forms.Form):
    kind = forms.ChoiceField(
        label="The file holds", choices=Import.Kind.choices, widget=forms.RadioSelect
    )
    file = forms.FileField(validators=[check_size], help_text="CSV, XLSX or XLS.")
    answers = forms.FileField(
        label="Free-text answers",
        required=False,
        validators=[check_size],
        help_text="A second table, with the columns participant and answer, to code criteria from.",
    )
    participant_column = forms.CharField(required=False, max_length=200)
    image_column = forms.CharField(required=False, max_length=200)
    rating_column = forms.CharField(required=False, max_length=200)
    scale_low = forms.FloatField(label="Lowest possible rating", required=False)
    scale_high = forms.FloatField(label="Highest possible rating", required=False)


def run_import(study: Study, by: User, given: dict[str, Any]) -> Import:
    """`given` has the form's fields. Raises `InputError`."""
    from intricacy_web.results import importing  # loads NumPy

    columns = {name: given.get(f"{name}_column") or None for name in COLUMNS}
    answers, scale = given.get("answers"), _scale(given.get("scale_low"), given.get("scale_high"))
    if given["kind"] == Import.Kind.RATINGS:
        return importing.import_ratings(study, given["file"], by, answers, scale, **columns)
    if answers or scale or any(columns.values()):
        raise InputError("A scale, answers and column names go with ratings, not with mean scores.")
    return importing.import_scores(study, given["file"], by)


def _scale(low: float | None, high: float | None) -> tuple[float, float] | None:
    if low is None and high is None:
        return None
    if low is None or high is None or not -math.inf < low < high < math.inf:
        raise InputError("A scale needs both of its ends, with the lowest below the highest.")
    return low, high
