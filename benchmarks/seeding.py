"""Fill a scratch database with a study of any size, from simulated ratings and made-up measures."""

import atexit
import io
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np
from PIL import Image

if TYPE_CHECKING:
    from django.contrib.auth.models import User

    from intricacy_web.studies.models import Study


def start_django() -> "User":
    """Set Django up on a temporary data directory with SQLite, and return a researcher."""
    import django
    from django.core.management import call_command

    folder = tempfile.mkdtemp(prefix="intricacy-benchmark-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ.update(INTRICACY_DATA_DIR=folder, DATABASE_URL="", REDIS_URL="")
    os.environ["DJANGO_SETTINGS_MODULE"] = "intricacy_web.settings"
    django.setup()
    call_command("migrate", verbosity=0)
    from intricacy_web.operations.key_check import settle_key

    settle_key()

    from django.contrib.auth.models import User

    return User.objects.create_user("researcher", is_staff=True)


def seed_study(owner: "User", images: int, participants: int, ratings_each: int) -> "Study":
    """A measured study with finished visits. `timed_jobs` then scores and fits it."""
    from django.db import connection, transaction
    from django.utils import timezone

    from intricacy_web.participation.models import Answer, Trial, Visit
    from intricacy_web.studies.bulk import insert_rows
    from intricacy_web.studies.models import Role, Study

    random = np.random.default_rng(0)
    truth = random.uniform(20, 80, images)
    now = timezone.now()
    with transaction.atomic():
        study = Study.objects.create(
            name=f"{images:,} images", is_simulated=True, state=Study.State.OPEN, practice_trials=0
        )
        study.memberships.create(user=owner, role=Role.OWNER)
        stimuli = np.array(_add_images(study, truth, random))
        ended = {"status": "finished", "step": "end", "consented_at": now, "ended_at": now}
        visits = Visit.objects.bulk_create(
            Visit(study=study, label=f"P{number + 1:04}", **ended) for number in range(participants)
        )
        Answer.objects.bulk_create(
            Answer(visit=visit, position=1, question="What drove your ratings?", text="The details")
            for visit in visits
        )
        columns = ["visit_id", "kind", "rated_at", "position", "stimulus_id", "rating"]
        rated_at = connection.ops.adapt_datetimefield_value(now)
        for visit in visits:
            shown = random.choice(images, ratings_each, replace=False)
            ratings = (truth[shown] + random.normal(0, 12, ratings_each)).clip(0, 100).round(2)
            times = random.integers(800, 6000, ratings_each).tolist()
            trials = zip(stimuli[shown].tolist(), ratings.tolist(), times, strict=True)
            rows = [(visit.pk, "main", rated_at, at, *trial) for at, trial in enumerate(trials, 1)]
            insert_rows(Trial, [*columns, "response_ms"], rows)
        study.mark_data_changed()
    study.refresh_from_db()
    return study


def timed_jobs(**which: str) -> Iterator[tuple[str, float]]:
    """Do the owed work, one job at a time, and yield each job's kind and CPU seconds."""
    from intricacy_web.results import jobs, worker
    from intricacy_web.results.models import Job

    worker.plan()
    while job := jobs.claim(jobs.due(within_seconds=60).filter(**which)):
        start = time.process_time()
        worker.perform(job)
        seconds = time.process_time() - start
        assert not (problems := Job.objects.filter(pk=job.pk).values_list("error")), problems
        yield job.kind, seconds
        worker.plan()


def _add_images(study: "Study", truth: np.ndarray, random: np.random.Generator) -> list[int]:
    """They all share one file."""
    from intricacy import models
    from intricacy.measures import MEASURES
    from intricacy_web.results.models import Measurement
    from intricacy_web.results.versions import measures_version
    from intricacy_web.studies.images.storage import store
    from intricacy_web.studies.models import Stimulus

    pixels, png = random.integers(0, 256, (48, 64, 3), np.uint8), io.BytesIO()
    Image.fromarray(pixels).save(png, "PNG")
    file = store("stimuli", png.getvalue(), ".png")
    alike = {"original": file, "image": file, "thumbnail": file, "width": 64, "height": 48}
    stimuli = Stimulus.objects.bulk_create(
        Stimulus(study=study, name=f"{number:05}.png", fingerprint=str(number), **alike)
        for number in range(len(truth))
    )
    names = [*MEASURES, *models.FEATURES]
    values = (truth[:, None] + random.normal(0, 40, (len(truth), len(names)))).tolist()
    Measurement.objects.bulk_create(
        Measurement(
            stimulus=stimulus,
            pixels=stimulus.fingerprint,
            version=measures_version(),
            values=dict(zip(names, row, strict=True)),
            fingerprint=models.perceptual_fingerprint(random.permutation(pixels[:12, :12])),
        )
        for stimulus, row in zip(stimuli, values, strict=True)
    )
    return [stimulus.pk for stimulus in stimuli]
