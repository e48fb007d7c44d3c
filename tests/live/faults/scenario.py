"""One small study, run the same way each time, with a fault in the middle of it."""

import contextlib
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil

from intricacy_web.participation.simulation import SimulatedParticipant, VisitClient
from tests.live.processes import wait_for
from tests.live.researcher import RemoteStudy
from tests.pictures import picture

IMAGES = [(f"{seed:02}.png", picture(seed, 160, 120)) for seed in range(0, 31, 2)]
PARTICIPANTS = 6
EARLY = 3  # these finish before the others are halfway, so that there is a fit to disturb


class Run:
    """As a context: the later participants are rating throughout its body, and then finish."""

    def __init__(self, setup, api):
        self.setup = setup
        self.study = RemoteStudy(api, IMAGES)
        self.clients = []
        self._may_finish = threading.Event()

    def __enter__(self):
        self._pool = ThreadPoolExecutor(PARTICIPANTS)
        self._visits = [self._pool.submit(self._visit, seed) for seed in range(EARLY, PARTICIPANTS)]
        wait_for(lambda: sum(len(c.acknowledged) for c in self.clients) >= 3, what="first ratings")
        return self

    def __exit__(self, *_):
        self._may_finish.set()
        self._pool.shutdown()
        for visit in self._visits:
            visit.result()

    def finish_early_participants(self):
        for seed in range(EARLY):
            self._visit(seed)

    def _visit(self, seed):
        with httpx.Client(timeout=30) as http:
            client = VisitClient(http, self.study.link, patience=90)
            person = SimulatedParticipant(client, seed)
            positions = person.begin()
            self.clients.append(client)
            for position in positions:
                if seed >= EARLY:
                    self._may_finish.wait(None if position == positions[-1] else 0.3)
                client.rate(position, **person.judge(position, client.image(position)))
            person.finish()

    def outcome(self):
        """Check that every acknowledged rating is stored once, and return the results."""
        stored = self.setup.sql(
            "SELECT token, position, rating FROM participation_trial JOIN participation_visit visit"
            f" ON visit.id = visit_id WHERE study_id = {self.study.id}"
        )
        acknowledged = [
            (client.state["token"], position, rating)
            for client in self.clients
            for position, rating in client.acknowledged.items()
        ]
        assert len(acknowledged) == PARTICIPANTS * len(IMAGES)
        assert sorted(stored) == sorted(acknowledged)

        progress = self.study.settled()
        fit = progress["fit"]
        assert fit, progress
        scores = self.study.get("scores/").json()["results"]
        return {
            "scores": {
                row["image"]: (row["score"], row["prediction"], row["measures"])
                for row in scores
                if row["image"] in dict(IMAGES)
            },
            "fit": {key: fit[key] for key in ["participants", "weights", "cv_pearson"]},
        }

    def held_job(self, study, kind, image=None):
        """The number of the try that a worker is making, if one is."""
        named = f"AND stimulus_id IN (SELECT id FROM studies_stimulus WHERE name = '{image}')"
        rows = self.setup.sql(
            f"SELECT attempts FROM results_job WHERE study_id = {study.id}"
            f" AND kind = '{kind}' AND lease <> '' {named if image else ''}"
        )
        return rows[0][0] if rows else None

    def freeze_worker_during(self, study, kind, image=None, attempt=1):
        """Stop the worker's processes while they hold such a job, and return them."""
        deadline = time.monotonic() + 120
        processes = []
        # The worker runs only in short bursts, so the job cannot end while the test is looking.
        while time.monotonic() < deadline:
            processes = _each(self.setup.worker_processes(), psutil.Process.suspend)
            if processes and self.held_job(study, kind, image) == attempt:
                return processes
            _each(processes, psutil.Process.resume)
            time.sleep(0.05)
            _each(processes, psutil.Process.suspend)
        _each(processes, psutil.Process.resume)
        raise AssertionError(f"no worker took up try {attempt} of a {kind} job")

    def kill_worker_during(self, study, kind, image=None, attempt=1):
        _each(self.freeze_worker_during(study, kind, image, attempt), psutil.Process.kill)


def _each(processes, signal):
    for process in processes:
        with contextlib.suppress(psutil.NoSuchProcess):
            signal(process)
    return processes
