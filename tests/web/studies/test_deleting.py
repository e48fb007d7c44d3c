import pytest
from django.db import connection

from intricacy_web.participation.models import Trial, Visit
from intricacy_web.results import read
from intricacy_web.results.worker import do_all_work
from intricacy_web.studies import bulk, deleting
from intricacy_web.studies.models import Stimulus, Study
from tests.factories import make_visit
from tests.web.studies.support import draft, stored_files

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def simulated(monkeypatch):
    monkeypatch.setattr(deleting, "TRIALS_AT_ONCE", 4)
    study = draft(images=3, is_simulated=True, state="open")
    for ratings in ([10, 20, 30], [20, 10, 40], [5, 50, 60]):
        make_visit(study, ratings)
    return study


def test_other_writers_get_turns_and_lose_nothing(simulated, monkeypatch):
    real = draft(images=3)
    make_visit(real, [10, 20, 30])
    turns = []

    def take_a_turn():
        turns.append((connection.in_atomic_block, Trial.objects.count()))

    monkeypatch.setattr(bulk, "give_way", take_a_turn)
    deleting.delete_study(simulated)
    assert turns == [(False, 8), (False, 4)]
    assert (Study.objects.get(), Visit.objects.count(), Trial.objects.count()) == (real, 1, 3)
    assert len(stored_files()) == len(set(deleting.files_of(Stimulus.objects.all())))


def test_half_a_deletion_leaves_no_results_from_half_the_data(simulated, monkeypatch):
    def stop():
        raise SystemExit

    do_all_work()
    assert read.scoring(simulated).ratings == 9
    monkeypatch.setattr(bulk, "give_way", stop)
    with pytest.raises(SystemExit):
        deleting.delete_study(simulated)
    do_all_work()
    assert (Trial.objects.count(), read.scoring(simulated).ratings) == (5, 0)
    assert Study.objects.get().state == "closed"

    monkeypatch.undo()
    deleting.delete_study(simulated)
    assert not Study.objects.exists()


def test_a_duplicate_that_is_committed_during_the_deletion_keeps_its_files(simulated, monkeypatch):
    copies, twin = list(simulated.stimuli.all()), draft(images=0)
    files, hold = set(stored_files()), deleting.hold

    def wait_for_the_duplicate(study):
        if not study.stimuli.exists():
            for copy in copies:
                copy.pk, copy.study = None, twin
                copy.save()
        hold(study)

    monkeypatch.setattr(deleting, "hold", wait_for_the_duplicate)
    deleting.delete_study(simulated)
    assert (twin.stimuli.count(), set(stored_files())) == (3, files)


def test_deleting_twice_is_harmless(simulated):
    second_click = Study.objects.get()
    deleting.delete_study(simulated)
    deleting.delete_study(second_click)
    assert not Study.objects.exists()
