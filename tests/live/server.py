"""A real `intricacy serve` or `intricacy demo`, as a user would start it."""

import os
import re
import sqlite3
import subprocess
import sys
import sysconfig
from contextlib import closing
from pathlib import Path

import psycopg2

from tests.live.processes import Service, free_port

# CI names the program of a wheel that it has installed, without the extras, outside the checkout.
INTRICACY = os.environ.get("INTRICACY_PROGRAM") or Path(sysconfig.get_path("scripts")) / "intricacy"
ISSUE_TOKEN = """
from intricacy_web.studies.api_tokens import issue_token
print(issue_token(User.objects.get(username="researcher")))
"""


class Installation:
    """What can be done to any running set-up, which has a `url`, `data_dir` and `environment`."""

    def intricacy(self, *arguments):
        command = [INTRICACY, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, capture_output=True, text=True)

    def manage(self, *arguments):
        """Run a Django management command on its data, and return what it printed."""
        command = [sys.executable, "-m", "django", *arguments, "--settings=intricacy_web.settings"]
        return subprocess.check_output(command, env=self.environment, text=True)

    def connect(self):
        url = self.environment.get("DATABASE_URL")
        file = self.data_dir / "intricacy.sqlite3"
        return psycopg2.connect(url) if url else sqlite3.connect(file, timeout=30)

    def sql(self, query):
        """Rows straight from the database, whatever state the server is in."""
        with closing(self.connect()) as database:
            cursor = database.cursor()
            cursor.execute(query)
            return cursor.fetchall()

    def api_token(self):
        """A new one, which replaces the last."""
        return self.manage("shell", "-v0", "-c", ISSUE_TOKEN).strip()


class Server(Service, Installation):
    """It is on SQLite unless `environment` says otherwise."""

    def __init__(self, folder, command="serve", launcher=INTRICACY, **environment):
        port = free_port()
        self.data_dir = folder / "data"
        self.url = f"http://127.0.0.1:{port}"
        own = {"DATABASE_URL", "REDIS_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE"}
        inherited = {name: value for name, value in os.environ.items() if name not in own}
        super().__init__(
            [launcher, command, "--port", port, "--data-dir", self.data_dir],
            folder / "server.log",
            port,
            inherited | {"INTRICACY_DATA_DIR": str(self.data_dir)} | environment,
            start_new_session=True,
        )

    def __exit__(self, *_):
        self.stop()

    def start(self):
        self.log.unlink(missing_ok=True)
        super().start()

    def is_ready(self):
        return "Ctrl-C" in self.output

    def stop(self):
        self.process.terminate()
        self.process.wait(30)

    @property
    def output(self):
        return self.log.read_text("utf-8")

    @property
    def sign_in_link(self):
        return re.search(r"http\S+/sign-in/\S+", self.output)[0]
