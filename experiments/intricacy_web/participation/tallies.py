"""How often each image of a study has been rated or promised, without counting it all each time.

A visit's main trials never change once they are planned. So a process reads them once, and from
then on only asks the database which visits count. Nothing here can go stale or needs storing.
"""

from array import array
from collections import Counter, defaultdict
from functools import lru_cache
from threading import Lock

from django.db.models import QuerySet

from intricacy_web.participation.models import Trial, Visit
from intricacy_web.studies.lifecycle.skipped import owed_ratings
from intricacy_web.studies.models import Study

VISITS_PER_QUERY = 500


class _Tally:
    def __init__(self) -> None:
        self.lock = Lock()
        self.images_of: dict[int, array[int]] = {}
        self.counts: Counter[int] = Counter()

    def of(self, visits: QuerySet[Visit]) -> Counter[int]:
        with self.lock:
            counting = set(visits.values_list("pk", flat=True))
            for gone in self.images_of.keys() - counting:
                self.counts.subtract(self.images_of.pop(gone))
            new = list(counting - self.images_of.keys())
            for start in range(0, len(new), VISITS_PER_QUERY):
                self._add(new[start : start + VISITS_PER_QUERY])
            return self.counts.copy()

    def _add(self, visits: list[int]) -> None:
        # A visit whose trials are not written yet gets no entry, and is read again next time.
        images_of: dict[int, array[int]] = defaultdict(lambda: array("q"))
        trials = Trial.objects.filter(visit__in=visits, kind=Trial.Kind.MAIN)
        for visit, stimulus in trials.values_list("visit", "stimulus"):
            images_of[visit].append(stimulus)
        for images in images_of.values():
            self.counts.update(images)
        self.images_of |= images_of


@lru_cache(maxsize=16)
def _tally(study_code: str) -> _Tally:
    return _Tally()


def expected_ratings(study: Study) -> Counter[int]:
    """By stimulus: its usable ratings, and those reserved for people who are still at it."""
    visits = study.visits.holding_a_place(study)
    counts = _tally(study.code).of(visits)
    counts.subtract(owed_ratings(visits))
    return counts
