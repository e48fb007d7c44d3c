"""A study's criteria, and the codes of its participants' answers."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from django.db import transaction
from django.db.models import Count, QuerySet

from intricacy import criteria as rules
from intricacy_web.participation.models import Answer
from intricacy_web.reports.models import Code, Codebook, Criterion
from intricacy_web.results import read
from intricacy_web.studies.models import Study


def codebook_of(study: Study) -> Codebook:
    if codebook := Codebook.objects.filter(study=study).first():
        return codebook
    with transaction.atomic():
        codebook, is_new = Codebook.objects.get_or_create(study=study)
        if is_new:
            Criterion.objects.bulk_create(
                Criterion(
                    codebook=codebook,
                    name=criterion.name,
                    keywords=", ".join(criterion.keywords),
                    measures=criterion.measures,
                )
                for criterion in rules.PAPER_CRITERIA
            )
    return codebook


def as_rules(criteria: Iterable[Criterion]) -> list[rules.Criterion]:
    return [
        rules.Criterion(row.name, rules.parse_keywords(row.keywords), tuple(row.measures))
        for row in criteria
    ]


def answers_of(study: Study) -> QuerySet[Answer]:
    """What those whose ratings count wrote in answer to the first closing question."""
    answers = Answer.objects.filter(visit__in=read.retained(study), position=1).exclude(text="")
    return answers.select_related("visit").order_by("visit")


def unconfirmed(answers: QuerySet[Answer], criteria: Collection[Criterion]) -> QuerySet[Answer]:
    return answers.alias(decisions=Count("codes")).filter(decisions__lt=len(criteria))


def code_answers(
    answers: QuerySet[Answer], criteria: Collection[Criterion]
) -> dict[Answer, rules.Coding]:
    names = {criterion.pk: criterion.name for criterion in criteria}
    codes = Code.objects.filter(answer__in=answers.values("pk"), criterion__in=criteria)
    decided: defaultdict[int, dict[str, bool]] = defaultdict(dict)
    for answer, criterion, applies in codes.values_list("answer", "criterion", "applies"):
        decided[answer][names[criterion]] = applies
    keyword_rules = as_rules(criteria)
    return {
        answer: rules.code(answer.text, keyword_rules, decided[answer.pk]) for answer in answers
    }


class Ticks(NamedTuple):
    """An answer's ticked criteria when the page was opened, and when it was sent."""

    shown: Collection[int]
    sent: Collection[int]

    def decide(self, criterion: int, stored: bool | None) -> bool:
        """A box that was left alone yields to a colleague's decision from the meantime."""
        is_ticked = criterion in self.sent
        return is_ticked if stored is None or is_ticked != (criterion in self.shown) else stored


@transaction.atomic
def save_decisions(
    codebook: Codebook, offered: Collection[int], decisions: Mapping[int, Ticks | None]
) -> None:
    """Record which of the `offered` criteria each answer uses. None takes a confirmation back.

    Answers and criteria that are not this study's, or are gone by now, are passed over.
    """
    codebook.mark_changed()  # This locks the row, so that two researchers save in turn.
    criteria = list(codebook.criteria.filter(pk__in=offered).values_list("pk", flat=True))
    answers = list(answers_of(codebook.study).filter(pk__in=decisions))
    old = Code.objects.filter(answer__in=answers, criterion__in=criteria)
    stored = {(code.answer_id, code.criterion_id): code.applies for code in old}
    old.delete()
    Code.objects.bulk_create(
        Code(answer=answer, criterion_id=pk, applies=ticks.decide(pk, stored.get((answer.pk, pk))))
        for answer in answers
        if (ticks := decisions[answer.pk]) is not None
        for pk in criteria
    )
