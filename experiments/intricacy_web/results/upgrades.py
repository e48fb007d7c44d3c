"""What becomes of results that an earlier release computed differently.

Copies are kept first. An open study is then computed again. Any other study's results stand, as
they may have been reported, until its data change or someone asks for new ones.
"""

from django.db import transaction
from django.db.models import F, Q, QuerySet

from intricacy_web.participation.models import Visit
from intricacy_web.results.models import KeptFile, Scoring
from intricacy_web.results.versions import analysis_version
from intricacy_web.studies.models import Study

_STEPS = {"scoring": "the scores and their reliability", "fitting": "the model and its accuracy"}
_STANDS = ~Q(study__state=Study.State.OPEN) & Q(
    data_version=F("study__data_version"), fitted_revision=F("revision")
)


def outdated() -> QuerySet[Scoring]:
    return Scoring.objects.filter(images__gt=0).exclude(versions=analysis_version())


def standing() -> QuerySet[Scoring]:
    return outdated().filter(_STANDS)


def untouchable() -> QuerySet[Scoring]:
    """No worker may replace these, nor the measures behind them."""
    return outdated().filter(_STANDS | Q(is_kept=False))


def is_owed(scoring: Scoring) -> bool:
    """Whether the workers will replace these results for being an earlier release's."""
    return scoring.versions != analysis_version() and not standing().filter(pk=scoring.pk).exists()


def differences(scoring: Scoring) -> list[str]:
    """What this release would compute differently from results that stand, in words."""
    if scoring.versions == analysis_version() or is_owed(scoring):
        return []
    changed = set(analysis_version().split()) - set(scoring.versions.split())
    steps = {part.partition("=")[0] for part in changed}
    found = ["the images' measures"] if steps - _STEPS.keys() or not steps else []
    return found + [words for step, words in _STEPS.items() if step in steps]


@transaction.atomic
def renew(study: Study) -> bool:
    """Ask for this release's results in place of those that stand. False if none do."""
    if stands := standing().filter(study=study).exists():
        study.mark_data_changed()
    return stands


def nobody_withdrew(study_id: int, visits: list[int]) -> bool:
    """Call it in the transaction that stores something made from these people's ratings.

    A withdrawal locks its visit too. So it is either seen here, or will find what was stored.
    """
    finished = Visit.objects.filter(study=study_id, status=Visit.Status.FINISHED)
    locked = finished.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True)
    return set(locked).issuperset(visits)


def keep(file: KeptFile, visits: list[int]) -> None:
    """Store it, unless it is kept already. The caller has asked `nobody_withdrew`."""
    same = KeptFile.objects.filter(study=file.study_id, name=file.name, made_at=file.made_at)
    if not same.exists():
        file.save()
        file.visits.add(*visits)
