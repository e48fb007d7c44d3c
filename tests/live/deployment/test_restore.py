"""A restore has the database alone, and brings back nothing that was erased. On both databases."""

import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from pathlib import Path

import pytest

from tests.live.processes import Service, program, wait_for
from tests.live.server import INTRICACY, Server
from tests.live.services import Postgres

pytestmark = pytest.mark.live

STORED = Path(__file__).parents[2] / "stored"
BACKUP = STORED / "0.2.0/backup.zip"
HOLD_AS_A_RESTORE_DOES = """
from intricacy_web.operations.occupancy import alone
with alone():
    print("held", flush=True)
    input()
"""
ERASE = """
from intricacy_web.participation import ending
first, second = Visit.objects.order_by("pk")[:2]
ending.withdraw(first)
ending.screen_out(second)
"""
VISITS = """
SELECT token, status, ended_at, (SELECT count(*) FROM participation_trial WHERE visit_id = visit.id)
FROM participation_visit visit ORDER BY id
"""


@pytest.fixture(scope="module", params=["sqlite", "postgresql"])
def lab(request, tmp_path_factory):
    """An installation with a study, and nothing running."""
    folder = tmp_path_factory.mktemp(request.param)
    with ExitStack() as stack:
        server = Server(folder)
        server.database = None
        if request.param == "postgresql":
            server.database = stack.enter_context(Postgres(folder / "database.log", "secret"))
            server.environment["DATABASE_URL"] = server.database.url
        server.intricacy("restore", BACKUP).check_returncode()
        yield server


def is_refused(command, message):
    said = command.stderr
    return command.returncode == 1 and message in said and "Traceback" not in said


def assert_no_restore(lab):
    before = set(lab.data_dir.glob("replaced-*"))
    refused = lab.intricacy("restore", BACKUP, "--overwrite")
    assert is_refused(refused, "Stop the server"), refused.stderr
    assert set(lab.data_dir.glob("replaced-*")) == before


def test_a_web_server_that_nobody_has_visited_stops_a_restore(lab):
    command = [INTRICACY, "serve", "--web-only", "--port", lab.port]
    with Service(command, lab.log, lab.port, lab.environment):
        if lab.database:
            lab.database.crash()
            lab.database.start()
        assert_no_restore(lab)


def test_an_idle_worker_stops_a_restore(lab):
    log = lab.log.with_name("worker.log")
    command = ["celery", "--app=intricacy_web", "worker", "--concurrency=1", "--loglevel=INFO"]
    with Service(command, log, None, lab.environment):
        wait_for(lambda: "succeeded" in log.read_text(), what="first sweep")
        assert_no_restore(lab)


def test_another_program_stops_a_restore(lab):
    with closing(lab.connect()) as database:
        database.cursor().execute("SELECT count(*) FROM studies_study")
        assert_no_restore(lab)


def test_nothing_starts_during_a_restore(lab):
    shell = [sys.executable, "-m", "django", "shell", "--settings=intricacy_web.settings", "-v0"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(
        [*shell, "-c", HOLD_AS_A_RESTORE_DOES], env=lab.environment, **pipes
    ) as restore:
        assert restore.stdout.readline() == "held\n"
        commands = [
            [INTRICACY, "serve", "--port", str(lab.port)],
            [INTRICACY, "restore", BACKUP, "--overwrite"],
            [program("celery"), "--app=intricacy_web", "worker"],
        ]
        options = {"env": lab.environment, "capture_output": True, "text": True, "timeout": 60}
        with ThreadPoolExecutor() as pool:
            tries = list(pool.map(lambda command: subprocess.run(command, **options), commands))
        restore.communicate("\n")
    for refused in tries:
        assert is_refused(refused, "being restored"), refused.stderr


def test_erased_visits_stay_erased_even_by_way_of_a_backup_without_them(lab):
    lab.manage("shell", "-v0", "-c", ERASE)
    erased = lab.sql(VISITS)
    assert [(status, bool(trials)) for _, status, _, trials in erased[:3]] == [
        ("withdrawn", False),
        ("screened_out", False),
        ("finished", True),
    ]

    for backup in [STORED / "0.1.0/backup.zip", BACKUP]:
        restored = lab.intricacy("restore", backup, "--overwrite")
        assert restored.returncode == 0, restored.stderr
    assert "screened out since the backup: 2" in restored.stdout
    assert lab.sql(VISITS) == erased


def test_a_database_of_0_2_0_does_not_start_without_its_key(tmp_path):
    server = Server(tmp_path)
    with zipfile.ZipFile(STORED / "0.2.0/data-directory.zip") as archive:
        archive.extract("intricacy.sqlite3", server.data_dir)
    assert server.intricacy("backup", tmp_path / "backup.zip").returncode == 1
    refused = server.intricacy("serve", "--port", server.port)
    assert is_refused(refused, "intricacy new-participant-key"), refused.stderr
    assert not (server.data_dir / "media/participant-key").exists()

    server.intricacy("new-participant-key").check_returncode()
    with server:
        assert "Intricacy is running" in server.output
