from decimal import Decimal
from typing import NamedTuple

from django import forms
from django.http import HttpRequest, HttpResponse

from intricacy_web.participation.submissions.pasted import pasted_ids
from intricacy_web.participation.submissions.standings import (
    Standing,
    Submission,
    known_submissions,
    look_up,
)
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.views.frame import render_study_page

OWED = (Standing.FINISHED, Standing.SCREENED_OUT)


class CheckForm(forms.Form):
    pasted = forms.CharField(
        label="Submissions",
        required=False,
        widget=forms.Textarea({"rows": 5}),
        help_text="IDs, one to a line or between commas. Or the whole of Prolific's export, with "
        "its row of headings. Nothing that you paste is stored.",
    )
    bonus = forms.DecimalField(
        label="Bonus for each person (optional)",
        required=False,
        min_value=Decimal("0.01"),
        max_digits=6,
        decimal_places=2,
        help_text="Adds the lines that Prolific's bulk bonus payment takes.",
    )

    def __init__(self, request: HttpRequest, study: Study) -> None:
        super().__init__(request.POST if request.method == "POST" else None)
        self.recruiter = study.recruiter
        if study.recruiter != Study.Recruiter.PROLIFIC:
            del self.fields["bonus"]

    def clean_pasted(self) -> list[str]:
        text = self.cleaned_data["pasted"]
        return pasted_ids(text, self.recruiter) if text else []


class IdList(NamedTuple):
    standing: Standing
    ids: list[str]
    bonuses: list[str]


@study_view(read=Role.EDITOR)
def submissions(request: HttpRequest, study: Study) -> HttpResponse:
    form = CheckForm(request, study)
    given = form.cleaned_data if form.is_valid() else {}
    known = known_submissions(study)
    if pasted := given.get("pasted"):
        listed = {outside_id.casefold() for outside_id in pasted}
        ours = known.get(study.recruiter, [])
        others = [each for each in ours if each.outside_id.casefold() not in listed]
        sections = {
            "In your list": look_up(study, pasted),
            "Not in your list": [each for each in others if each.standing == Standing.FINISHED],
        }
    else:
        sections = {_heading(service): people for service, people in known.items()}
    return render_study_page(
        request,
        study,
        "submissions/index.html",
        "Submissions",
        form=form,
        is_checked=bool(pasted),
        erased=study.visits.counted().filter(outside_id="").exclude(outside_id_hash="").count(),
        sections=[
            (heading, _lists(people, given.get("bonus")))
            for heading, people in sections.items()
            if people
        ],
    )


def _heading(service: str) -> str:
    is_named = service in (Study.Recruiter.PROLIFIC, Study.Recruiter.SONA)
    return f"From {Study.Recruiter(service).label}" if is_named else "With an outside ID"


def _lists(people: list[Submission], bonus: Decimal | None) -> list[IdList]:
    lists = []
    for standing in Standing:
        if ids := [each.outside_id for each in people if each.standing == standing]:
            bonuses = [f"{each},{bonus:.2f}" for each in ids] if bonus and standing in OWED else []
            lists.append(IdList(standing, ids, bonuses))
    return lists
