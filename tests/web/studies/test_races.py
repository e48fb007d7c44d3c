"""A change of design that meets a first rating, each in a transaction of its own."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import pytest
from django.db import connection, transaction
from django.utils import timezone

from intricacy_web.participation.models import Trial
from intricacy_web.studies import editing
from intricacy_web.studies.deleting import delete_study
from intricacy_web.studies.errors import ConflictError
from intricacy_web.studies.models import Study
from tests.web.studies.support import draft, start_visit

pytestmark = pytest.mark.django_db(transaction=True)


def while_a_rating_is_being_written(change):
    written = threading.Event()

    def rate():
        with transaction.atomic():
            Trial.objects.filter(position=1).update(rating=40)
            written.set()
            time.sleep(0.3)
        connection.close()

    with ThreadPoolExecutor() as pool:
        pool.submit(rate)
        assert written.wait(30)
        change()


def test_ending_unrated_visits_spares_it():
    study = draft(images=3, state="paused")
    start_visit(study)
    while_a_rating_is_being_written(lambda: editing.end_unrated_visits(study))
    assert Trial.objects.get(position=1).rating == 40


@pytest.mark.parametrize(
    "change", [delete_study, lambda study: editing.change_settings(study, {"blank_ms": 9})]
)
def test_it_stops_the_change(change):
    study = draft(images=3, state="paused")
    start_visit(study, last_seen_at=timezone.now() - timedelta(hours=25))
    with pytest.raises(ConflictError, match="has ratings"):
        while_a_rating_is_being_written(lambda: change(study))
    assert Trial.objects.get(position=1).rating == 40
    assert Study.objects.get().blank_ms == 0
