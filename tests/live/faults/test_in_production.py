import httpx
import pytest

from tests.live.faults.common import Faults
from tests.live.faults.setups import Cluster
from tests.live.processes import Service, wait_for
from tests.live.services import S3
from tests.manual import example

pytestmark = pytest.mark.live


@pytest.fixture(scope="module")
def setup(tmp_path_factory):
    folder = tmp_path_factory.mktemp("production")
    with S3(folder) as s3, Cluster(folder, s3) as cluster:
        yield cluster


def health(setup):
    reply = httpx.get(f"{setup.url}/health/", timeout=30)
    return reply.status_code, reply.json()


class TestProduction(Faults):
    def test_the_images_are_in_the_bucket(self, setup, undisturbed):
        assert len(list(setup.s3.root.glob("images/stimuli/*.png"))) >= len(undisturbed["scores"])
        assert not list(setup.data_dir.rglob("*.png"))

    def test_redis_is_stopped_and_comes_back_empty(self, setup, run, undisturbed):
        with run:
            setup.broker.kill()
            run.finish_early_participants()
        parts = {"database": "ok", "storage": "ok", "broker": "down", "worker": "ok"}
        assert health(setup) == (503, parts)
        assert not any(client.retries for client in run.clients)
        setup.broker.start()
        assert run.outcome() == undisturbed

    def test_postgresql_crashes_and_restarts(self, setup, run, undisturbed):
        with run:
            run.finish_early_participants()
            wait_for(lambda: run.held_job(run.study, "fit"), what="fit under way")
            setup.database.crash()
            assert health(setup)[1]["database"] == "down"
            setup.database.start()
        assert run.outcome() == undisturbed
        wait_for(lambda: health(setup)[0] == 200, what="return to health")

    def test_an_older_fit_finishes_after_a_newer_one(self, setup, run, undisturbed):
        command = example("docs/deployment.md", "sh", "celery").split()
        elsewhere = Service(command, setup.folder / "second.log", None, setup.environment)
        with run:
            run.finish_early_participants()
            frozen = run.freeze_worker_during(run.study, "fit")
        with elsewhere:
            assert run.outcome() == undisturbed
        for process in frozen:
            process.resume()

        for process in frozen:
            wait_for(lambda p=process: p.cpu_percent(interval=0.5) < 20, what="end of the old fit")
        assert run.outcome() == undisturbed
