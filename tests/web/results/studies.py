import numpy as np
from django.utils import timezone

from intricacy_web.results.models import Job
from tests.factories import make_study, make_visit

IMAGES = 16


def ratings_by(person, images=IMAGES):
    """They rise with the images' number of blocks, with noise of the person's own."""
    return np.linspace(5, 75, images) + np.random.default_rng(person).uniform(0, 20, images)


def rated_study(owner=None, people=3, images=IMAGES, **settings):
    study = make_study(owner, images=images, **settings)
    for person in range(people):
        make_visit(study, ratings_by(person, images))
    study.refresh_from_db()
    return study


def let_time_pass():
    """Every lease runs out, and every wait ends."""
    Job.objects.update(due_at=timezone.now())


def during(monkeypatch, module, name, event):
    """Have something happen in the middle of the next call of a function."""
    function = getattr(module, name)

    def interrupted(*arguments, **options):
        monkeypatch.setattr(module, name, function)
        event()
        return function(*arguments, **options)

    monkeypatch.setattr(module, name, interrupted)
