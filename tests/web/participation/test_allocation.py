import random
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta

import numpy as np
import pytest
from django.db import connection
from django.db.models import Count, F, Q

from intricacy.scoring import Ratings, score
from intricacy_web.participation import ending
from intricacy_web.participation.models import Visit
from intricacy_web.participation.refusals import RefusalError
from intricacy_web.participation.starting import Agreement, consent_digest, start_visit
from intricacy_web.studies.models import Stimulus, Study
from intricacy_web.studies.tokens import new_token
from tests.factories import make_study, make_visit
from tests.web.participation.person import Person


@pytest.fixture(autouse=True)
def _seeded():
    random.seed(0)


def large_study(images, **settings):
    study = make_study(screening="off", **settings)
    Stimulus.objects.bulk_create(
        Stimulus(study=study, name=f"{n:04}", fingerprint=n, width=9, height=9)
        for n in range(images)
    )
    return study


def start(study):
    return start_visit(study, new_token(), Agreement(consent_digest(study)), new_token())


def finish(visit):
    visit.trials.update(rating=F("position"))
    ending.finish(visit)


def images_of(visit):
    return list(visit.trials.order_by("position").values_list("stimulus__name", flat=True))


def counts(study, **visits):
    chosen = Q(**{f"trials__visit__{name}": value for name, value in visits.items()})
    return list(study.stimuli.annotate(n=Count("trials", chosen)).values_list("n", flat=True))


def pass_time(study, **time):
    study.visits.update(last_seen_at=F("last_seen_at") - timedelta(**time))


def test_everyone_has_an_order_of_their_own():
    study = large_study(20)
    first, second = images_of(start(study)), images_of(start(study))
    assert first != second
    assert sorted(first) == sorted(second) == [f"{n:04}" for n in range(20)]


def test_counts_end_level_with_50_at_once_and_a_fifth_leaving():
    study = large_study(2000, images_per_participant=80, target_ratings=4)
    under_way, left = [], 0
    while study.state == Study.State.OPEN:
        try:
            while len(under_way) < 50:
                under_way.append(start(study))
        except RefusalError:
            pass
        # About ten leave or finish in each five minutes; a reservation outlasts six such rounds.
        pass_time(study, minutes=5)
        random.shuffle(under_way)
        for visit in under_way[:10]:
            if random.random() < 0.2:
                left += 1
            else:
                finish(visit)
        under_way = under_way[10:]
        for visit in under_way:
            visit.save(update_fields=["last_seen_at"])
    for visit in under_way:
        finish(visit)

    final = counts(study, status="finished")
    assert left >= 15
    assert min(final) >= 4
    assert max(final) - min(final) <= 2


def test_simultaneous_starters_get_different_images(transactional_db):
    study = large_study(2000, images_per_participant=40)

    def start_on_own_connection(_):
        try:
            return start(Study.objects.get(pk=study.pk)).label
        finally:
            connection.close()

    with ThreadPoolExecutor(10) as pool:
        labels = set(pool.map(start_on_own_connection, range(50)))

    assert len(labels) == 50
    assert set(counts(study, status="under_way")) == {1}


def test_scores_recover_a_truth_that_follows_the_order_of_upload():
    """With fixed blocks, each person's z-scores would span one narrow range of the truth."""
    study = large_study(200, images_per_participant=20)
    rows = []
    for _ in range(60):
        visit, bias = start(study), random.gauss(0, 8)
        rows += [
            (visit.label, name, 15 + 0.35 * int(name) + bias + random.gauss(0, 6))
            for name in images_of(visit)
        ]
    scores = score(Ratings.from_names(*zip(*rows, strict=True)))
    assert np.corrcoef(list(map(int, scores.images)), scores.score)[0, 1] > 0.95


@pytest.mark.parametrize(
    "free",
    [
        lambda visit: pass_time(visit.study, minutes=31),
        ending.withdraw,
        ending.screen_out,
        lambda visit: Visit.objects.filter(pk=visit.pk).update(is_excluded=True),
    ],
    ids=["expired", "withdrawn", "screened out", "excluded"],
)
def test_images_that_will_get_no_usable_rating_go_to_the_next_person(free):
    study = large_study(20, images_per_participant=10, target_ratings=1)
    first = start(study)
    theirs = set(images_of(first))
    finish(start(study))
    with pytest.raises(RefusalError, match="Every place is taken"):
        start(study)

    free(first)

    assert set(images_of(start(study))) == theirs


def test_imported_ratings_count_and_previews_do_not():
    study = large_study(10, images_per_participant=5)
    make_visit(study, [50] * 5, kind="imported")
    for _ in range(2):
        make_visit(study, [50] * 10, kind="preview").trials.filter(position__lte=5).delete()
    assert sorted(images_of(start(study))) == [f"{n:04}" for n in range(5, 10)]


@pytest.mark.parametrize("goal", ["participant_quota", "target_ratings"])
def test_a_study_closes_itself_and_lets_those_under_way_finish(goal):
    study = make_study(images=3, screening="off", **{goal: 2})
    silent = Person(study).reach_trials()
    pass_time(study, minutes=31)
    people = [Person(study).reach_trials(), Person(study).reach_trials(), silent]

    states = [person.finish().visit.study.state for person in people]

    assert states == ["open", "closed", "closed"]
    assert study.visits.usable().count() == 3
    assert Person(study).start().json()["reason"] == "not_open"
