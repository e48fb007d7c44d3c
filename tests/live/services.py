"""Real PostgreSQL and S3 servers, for tests and benchmarks."""

import os
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

from tests.live.processes import Service, free_port, program


class Postgres(Service):
    """With PostgreSQL's own durable defaults. It refuses to run as root."""

    def __init__(self, log, password, command=("postgres",), port=None):
        port = port or free_port()
        self.folder = Path(tempfile.mkdtemp(prefix="intricacy-postgres-"))
        self.url = f"postgres://intricacy:{password}@127.0.0.1:{port}/intricacy"
        options = {"cwd": self.folder} | ({"user": "postgres"} if os.geteuid() == 0 else {})
        where = ["-D", "data", "-p", port, "-h", "127.0.0.1", "-k", ""]
        super().__init__([*command, *where], log, port, **options)
        if "user" in options:
            shutil.chown(self.folder, "postgres")
        (self.folder / "password").write_text(password)
        set_up = {"check": True, "capture_output": True, "text": True} | options
        initdb = "-D data -U intricacy --pwfile=password -A scram-sha-256 -E UTF8 --no-sync"
        subprocess.run([program("initdb"), *initdb.split()], **set_up)
        single = [program("postgres"), "--single", "-F", "-D", "data", "postgres"]
        subprocess.run(single, input="CREATE DATABASE intricacy", **set_up)

    def __exit__(self, *_):
        self.crash()
        shutil.rmtree(self.folder)

    def is_ready(self):
        command = [program("pg_isready"), "-q", "-h", "127.0.0.1", "-p", str(self.port)]
        return subprocess.call(command) == 0

    def crash(self):
        """Stop at once, with no checkpoint, so that the next start recovers from the log."""
        self.process.send_signal(signal.SIGQUIT)
        self.process.wait(30)


class S3(Service):
    """rclone's S3 server, which checks signatures."""

    def __init__(self, folder):
        port = free_port()
        self.root = folder / "s3"
        (self.root / "images").mkdir(parents=True)
        self.settings = {
            "S3_BUCKET": "images",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{port}",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ACCESS_KEY_ID": "tests",
            "AWS_SECRET_ACCESS_KEY": os.urandom(16).hex(),
            "AWS_EC2_METADATA_DISABLED": "true",
        }
        key = f"tests,{self.settings['AWS_SECRET_ACCESS_KEY']}"
        command = ["rclone", "serve", "s3", self.root, "--addr", f"127.0.0.1:{port}"]
        super().__init__([*command, "--auth-key", key], folder / "s3.log", port, {"HOME": folder})
