"""A lab's data, from a running laptop to PostgreSQL and S3, and back."""

import io
import json
import shutil
import sqlite3
import zipfile
from contextlib import closing, contextmanager

import httpx
import pytest

from intricacy_web.exports.codebook import TABLES
from intricacy_web.participation.simulation import SimulatedParticipant, VisitClient
from tests.live.deployment.manual_steps import follow, shell, step
from tests.live.faults.scenario import Run
from tests.live.faults.setups import QUICK, Laptop
from tests.live.production import Production
from tests.live.researcher import researcher_api
from tests.live.services import S3

pytestmark = pytest.mark.live


def exports(study):
    files = {name: study.get(f"exports/{name}.csv?outside_ids=true").content for name in TABLES}
    with zipfile.ZipFile(io.BytesIO(study.get("exports/archive.zip").content)) as archive:
        return files | {name: archive.read(name) for name in archive.namelist()}


def succeeded(command):
    assert command.returncode == 0, command.stderr
    return command


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """A finished study's exports, and backups made in the middle of it and after it."""
    folder = tmp_path_factory.mktemp("lab")
    with Laptop(folder) as laptop, researcher_api(laptop) as api:
        with Run(laptop, api) as run:
            run.finish_early_participants()
            run.saved_before = sum(len(client.acknowledged) for client in run.clients)
            succeeded(laptop.intricacy("backup", folder / "during.zip"))
        assert not any(client.retries for client in run.clients)
        run.outcome()
        run.exports, run.folder = exports(run.study), folder
        succeeded(laptop.intricacy("backup", folder / "after.zip"))
    return run


@contextmanager
def reach(study, installation):
    """The same study, with the same token, at its new address."""
    headers = study.api.headers
    with httpx.Client(base_url=f"{installation.url}/api/", headers=headers, timeout=60) as api:
        study.api = api
        study.link = study.get("").json()["link"]
        yield api


def test_a_lab_moves_to_postgresql_and_back(lab, tmp_path):
    with S3(tmp_path) as s3, Production(tmp_path, **s3.settings, **QUICK) as production:
        succeeded(production.intricacy("sign-in"))  # as whoever set it up has done
        shutil.copy(lab.folder / "after.zip", tmp_path / "lab.zip")
        follow(step("lab.zip"), production)
        with reach(lab.study, production) as api:
            assert exports(lab.study) == lab.exports
            # New rows must not collide with restored ones.
            SimulatedParticipant(VisitClient(api, lab.study.link, 0), "late").take_part()
            assert lab.study.settled()["fit"]["participants"] == 7
            later = exports(lab.study)
        follow(step("today.zip"), production)

        refused = production.intricacy("restore", lab.folder / "after.zip")
        assert (refused.returncode, "--overwrite" in refused.stderr) == (1, True)
        refused = production.intricacy("restore", lab.folder / "after.zip", "--overwrite")
        assert (refused.returncode, "Stop the server" in refused.stderr) == (1, True)
        assert production.sql("SELECT count(*) FROM participation_visit") == [(7,)]
        for service in [production.web, production.worker]:
            service.kill()
        succeeded(production.intricacy("restore", lab.folder / "after.zip", "--overwrite"))
        assert production.sql("SELECT count(*) FROM participation_visit") == [(6,)]
        with zipfile.ZipFile(max(production.data_dir.glob("replaced-*.zip"))) as replaced:
            assert json.loads(replaced.read("manifest.json"))["rows"]["participation.visit"] == 7

    laptop = Laptop(tmp_path)
    succeeded(laptop.intricacy("restore", tmp_path / "today.zip"))
    key = "media/participant-key"
    assert (laptop.data_dir / key).read_text() == (lab.setup.data_dir / key).read_text()
    with laptop, reach(lab.study, laptop):
        assert exports(lab.study) == later


def test_a_backup_made_during_the_study_holds_what_was_saved_by_then(lab, tmp_path):
    laptop = Laptop(tmp_path)
    succeeded(laptop.intricacy("restore", lab.folder / "during.zip"))
    rated = "SELECT id, rating, rated_at FROM participation_trial WHERE rating IS NOT NULL"
    assert set(laptop.sql(rated)) < set(lab.setup.sql(rated))
    assert len(laptop.sql(rated)) >= lab.saved_before


def test_a_lost_image_does_not_keep_the_ratings_from_being_saved(lab, tmp_path):
    laptop = Laptop(tmp_path)
    shutil.copytree(lab.setup.data_dir, laptop.data_dir)
    lost = next(path for path in laptop.data_dir.glob("media/originals/**/*") if path.is_file())
    lost.unlink()
    saved = laptop.intricacy("backup", tmp_path / "b.zip")
    assert (saved.returncode, lost.name in saved.stderr) == (1, True), saved.stderr

    shutil.rmtree(laptop.data_dir)
    succeeded(laptop.intricacy("restore", tmp_path / "b.zip"))
    trials = "SELECT * FROM participation_trial"
    assert laptop.sql(trials) == lab.setup.sql(trials)


def test_a_laptop_is_backed_up_and_restored_as_the_manual_says(lab, tmp_path):
    save, load = step("while studies run").splitlines()
    laptop = Laptop(tmp_path)
    shell(save, tmp_path, lab.setup.environment)
    shell(load, tmp_path, laptop.environment)
    assert laptop.sql("SELECT count(*) FROM participation_visit") == [(6,)]

    with closing(sqlite3.connect(laptop.data_dir / "intricacy.sqlite3")) as database, database:
        database.execute(
            "INSERT INTO django_migrations VALUES (NULL, 'studies', '9999', '2030-01-01')"
        )
    refused = laptop.intricacy("serve", "--port", laptop.port)
    assert (refused.returncode, "newer release" in refused.stderr) == (1, True), refused.stderr


def altered(backup, path, change):
    with zipfile.ZipFile(backup) as source, zipfile.ZipFile(path, "w") as copy:
        for name in source.namelist():
            if (content := change(name, source.read(name))) is not None:
                copy.writestr(name, content)


def from_a_later_release(name, content):
    if name != "manifest.json":
        return content
    manifest = json.loads(content)
    manifest["migrations"].append(["studies", "9999_later"])
    return json.dumps(manifest)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda name, content: None if "stimuli/" in name else content, "damaged"),
        (lambda name, content: None if name == "manifest.json" else content, "not a backup"),
        (from_a_later_release, "newer release"),
        # This one is noticed only after the old tables have been dropped.
        (lambda name, text: text.split(b"\n")[0] if ".visit." in name else text, "damaged"),
    ],
)
def test_a_bad_backup_is_refused_and_changes_nothing(lab, tmp_path, change, message):
    altered(lab.folder / "during.zip", tmp_path / "bad.zip", change)
    before = lab.setup.sql("SELECT * FROM participation_trial")
    refused = lab.setup.intricacy("restore", tmp_path / "bad.zip", "--overwrite")
    assert (refused.returncode, message in refused.stderr) == (1, True), refused.stderr
    assert "Traceback" not in refused.stderr
    assert lab.setup.sql("SELECT * FROM participation_trial") == before


def test_backup_neither_overwrites_a_file_nor_saves_an_empty_installation(lab, tmp_path):
    assert "exists already" in lab.setup.intricacy("backup", lab.folder / "after.zip").stderr
    assert (
        "no Intricacy database" in Laptop(tmp_path).intricacy("backup", tmp_path / "b.zip").stderr
    )
    assert not (tmp_path / "b.zip").exists()
