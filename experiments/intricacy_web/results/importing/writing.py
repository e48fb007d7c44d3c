"""Write and remove imported ratings in short transactions, since SQLite has one writer at a time.

Meanwhile their visits are of the kind that counts nowhere. So they enter and leave the results
all at once, even if the server stops halfway.
"""

from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from itertools import islice
from typing import Any

import numpy as np
from django.db import transaction

from intricacy.scoring import Ratings
from intricacy.scoring.standardise import standardise
from intricacy_web.participation.models import Answer, Trial, Visit
from intricacy_web.results.forgetting import forget_results
from intricacy_web.results.models import Import
from intricacy_web.studies import bulk
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.lifecycle.locking import hold
from intricacy_web.studies.lifecycle.states import close_if_done

UNCOUNTED = Visit.Kind.PREVIEW
VISITS_AT_ONCE = 1_000
TRIALS_AT_ONCE = 25_000
MAX_RESPONSE_MS = 2**31 - 1
IMPORTED_QUESTION = "Imported answer"


def write_ratings(
    source: Import,
    ratings: Ratings,
    labels: Mapping[str, str],
    stimuli: Mapping[str, int],
    texts: Mapping[str, str],
) -> None:
    """Complete an import, or remove it. The mappings are keyed by the file's names."""
    try:
        visits: dict[str, int] = {}
        people = iter(labels.items())
        unscorable = standardise(ratings).left_out
        while some := dict(islice(people, VISITS_AT_ONCE)):
            with _still_wanted(source):
                visits |= _create_visits(source, some, texts, unscorable)
            if len(some) == VISITS_AT_ONCE:
                bulk.give_way()
        columns = _trial_columns(ratings, visits, stimuli)
        for start in range(0, len(ratings), TRIALS_AT_ONCE):
            batch = [column[start : start + TRIALS_AT_ONCE].tolist() for column in columns.values()]
            with _still_wanted(source):
                bulk.insert_rows(Trial, list(columns), zip(*batch, strict=True))
            if len(batch[0]) == TRIALS_AT_ONCE:
                bulk.give_way()
        with _still_wanted(source):
            _set_state(source, Import.State.COMPLETE, Visit.Kind.IMPORTED)
            close_if_done(source.study)
    except Exception:
        remove_import(source)
        raise


def remove_import(source: Import) -> None:
    with transaction.atomic():
        hold(source.study)
        has_counted = Import.objects.filter(pk=source.pk, state=Import.State.COMPLETE).exists()
        _set_state(source, Import.State.REMOVING, UNCOUNTED)
        if has_counted:
            forget_results(source.study, since=source.at)
    bulk.delete_in_turns(Trial.objects.filter(visit__in=source.visits.all()), TRIALS_AT_ONCE)
    bulk.delete_in_turns(source.visits.all(), VISITS_AT_ONCE)
    with transaction.atomic():
        source.delete()
        source.study.mark_data_changed()


@contextmanager
def _still_wanted(source: Import) -> Iterator[None]:
    with transaction.atomic():
        hold(source.study)
        if not Import.objects.filter(pk=source.pk, state=Import.State.WRITING).exists():
            raise ConflictError("The import was removed while it was being written.")
        yield


def _set_state(source: Import, state: Import.State, kind: Visit.Kind) -> None:
    hold(source.study)
    source.state = state
    Import.objects.filter(pk=source.pk).update(state=state)
    source.visits.update(kind=kind)
    source.study.mark_data_changed()


def _create_visits(
    source: Import, labels: Mapping[str, str], texts: Mapping[str, str], unscorable: Container[str]
) -> dict[str, int]:
    ended = {"kind": UNCOUNTED, "status": Visit.Status.FINISHED, "step": Visit.Step.END}
    visits = Visit.objects.bulk_create(
        Visit(
            study=source.study,
            label=label,
            outside_id=name,
            is_scorable=name not in unscorable,
            **ended,
        )
        for name, label in labels.items()
    )
    source.visits.add(*visits)
    Answer.objects.bulk_create(
        Answer(visit=visit, position=1, question=IMPORTED_QUESTION, text=texts[visit.outside_id])
        for visit in visits
        if visit.outside_id in texts
    )
    return {visit.outside_id: visit.pk for visit in visits}


def _trial_columns(
    ratings: Ratings, visits: Mapping[str, int], stimuli: Mapping[str, int]
) -> dict[str, np.ndarray[Any, Any]]:
    ratings = ratings.select(np.argsort(ratings.participant, kind="stable"))
    count = len(ratings)
    positions = np.arange(1, count + 1) - np.searchsorted(ratings.participant, ratings.participant)
    kinds = np.full(count, Trial.Kind.MAIN.value, dtype=object)
    kinds[ratings.repeats[0]] = Trial.Kind.REPEAT.value
    times = np.full(count, None)
    if (given := ratings.response_ms) is not None:
        is_known = (given >= 0) & (given <= MAX_RESPONSE_MS)
        times[is_known] = given[is_known].round().astype(int)
    visit_ids = np.array([visits.get(name, 0) for name in ratings.participants])
    stimulus_ids = np.array([stimuli.get(name, 0) for name in ratings.images])
    return {
        "visit_id": visit_ids[ratings.participant],
        "position": positions,
        "kind": kinds,
        "stimulus_id": stimulus_ids[ratings.image],
        "rating": ratings.value,
        "response_ms": times,
    }
