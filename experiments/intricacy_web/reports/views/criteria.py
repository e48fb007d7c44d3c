"""The page on which answers are coded, and the list of criteria behind it."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.db.models import Count, Q
from django.http import HttpRequest, HttpResponse, QueryDict
from django.shortcuts import redirect
from django.template.defaultfilters import pluralize
from django.views.decorators.http import require_http_methods, require_safe

from intricacy.criteria import Coding
from intricacy_web.participation.models import Answer
from intricacy_web.reports import coding
from intricacy_web.reports.downloads import table_download
from intricacy_web.reports.forms import CriteriaFormSet
from intricacy_web.reports.models import Criterion
from intricacy_web.studies.access import study_view
from intricacy_web.studies.models import Role, Study
from intricacy_web.studies.snapshot import snapshot
from intricacy_web.studies.views.frame import render_study_page

# With every box of the most criteria ticked, a page stays under Django's 1,000 fields.
ANSWERS_PER_PAGE = 25


@study_view()
@require_http_methods(["GET", "HEAD", "POST"])
def criteria(request: HttpRequest, study: Study) -> HttpResponse:
    codebook, answers = coding.codebook_of(study), coding.answers_of(study)
    if request.method == "POST":
        decisions, passed_over = _decisions(request.POST)
        coding.save_decisions(codebook, _ids(request.POST.get("offered", "").split()), decisions)
        if decisions or not passed_over:
            messages.success(request, f"Saved {len(decisions)} answer{pluralize(len(decisions))}.")
        if labels := answers.filter(pk__in=passed_over).values_list("visit__label", flat=True):
            text = f"Left unconfirmed, so without your changes to the codes: {', '.join(labels)}."
            messages.warning(request, text)
        waiting = coding.unconfirmed(answers, list(codebook.criteria.all()))
        if "all" in request.POST and waiting.exists():
            return redirect(f"{request.path}?show=unconfirmed")
        return redirect(request.get_full_path())

    counted = Q(codes__applies=True, codes__answer__in=answers.values("pk"))
    listed = list(codebook.criteria.annotate(uses=Count("codes", filter=counted)).order_by("pk"))
    waiting = coding.unconfirmed(answers, listed)
    only_waiting = request.GET.get("show") == "unconfirmed"
    pages = Paginator((waiting if only_waiting else answers).values_list("pk"), ANSWERS_PER_PAGE)
    page = pages.get_page(request.GET.get("page"))
    coded = coding.code_answers(answers.filter(pk__in=[pk for (pk,) in page]), listed)
    return render_study_page(
        request,
        study,
        "reports/criteria.html",
        "Criteria",
        criteria=listed,
        page=page,
        rows=[_row(answer, codes, listed) for answer, codes in coded.items()],
        total=answers.count(),
        waiting=waiting.count(),
        only_waiting=only_waiting,
    )


@study_view(read=Role.EDITOR)
@require_http_methods(["GET", "HEAD", "POST"])
def edit_criteria(request: HttpRequest, study: Study) -> HttpResponse:
    codebook = coding.codebook_of(study)
    formset = CriteriaFormSet(request.POST if request.method == "POST" else None, instance=codebook)
    if formset.is_valid():
        with transaction.atomic():
            if formset.save() or formset.deleted_objects:
                codebook.mark_changed()
        messages.success(request, "Saved the criteria.")
        return redirect(
            "reports:edit-criteria" if "more" in request.POST else "reports:criteria", study.pk
        )
    return render_study_page(
        request, study, "reports/edit_criteria.html", "Edit the criteria", formset=formset
    )


@study_view()
@require_safe
def criteria_table(request: HttpRequest, study: Study) -> HttpResponse:
    from intricacy.criteria.files import CRITERIA_COLUMNS, criterion_row

    rules = coding.as_rules(coding.codebook_of(study).criteria.all())
    return table_download(study, "criteria", CRITERIA_COLUMNS, map(criterion_row, rules))


@study_view()
@require_safe
def codes_table(request: HttpRequest, study: Study) -> HttpResponse:
    from intricacy.criteria.files import ANSWER_COLUMNS, answer_row

    codebook = coding.codebook_of(study)
    with snapshot():
        coded = coding.code_answers(coding.answers_of(study), list(codebook.criteria.all()))
    rows = (answer_row(answer.visit.label, answer.text, codes) for answer, codes in coded.items())
    return table_download(study, "coded-answers", ANSWER_COLUMNS, rows)


def _row(answer: Answer, codes: Coding, listed: Sequence[Criterion]) -> dict[str, Any]:
    boxes = [
        {
            "criterion": criterion,
            "is_ticked": criterion.name in codes.confirmed or criterion.name in codes.suggested,
            "keyword": codes.suggested.get(criterion.name),
        }
        for criterion in listed
    ]
    return {
        "answer": answer,
        "boxes": boxes,
        "is_confirmed": codes.is_confirmed,
        "unchecked": sorted(codes.unchecked),
    }


def _decisions(form: QueryDict) -> tuple[dict[int, coding.Ticks | None], list[int]]:
    """The rows that this researcher changed, and those whose changed codes were not confirmed.

    The other rows may have been someone else's to change.
    """
    decisions: dict[int, coding.Ticks | None] = {}
    passed_over = []
    for answer in _ids(form.getlist("answer")):
        shown = _ids(form.get(f"shown-{answer}", "").split())
        sent = _ids(form.getlist(f"codes-{answer}"))
        was_confirmed = f"was-confirmed-{answer}" in form
        if f"confirmed-{answer}" in form or "all" in form:
            if not was_confirmed or sent != shown:
                decisions[answer] = coding.Ticks(shown, sent)
            continue
        if was_confirmed:
            decisions[answer] = None
        if sent != shown:
            passed_over.append(answer)
    return decisions, passed_over


def _ids(values: Iterable[str]) -> set[int]:
    return {int(value) for value in values if value.isdecimal() and len(value) < 19}
