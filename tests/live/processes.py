"""Starting a process, waiting for it and ending it."""

import contextlib
import os
import shutil
import socket
import subprocess
import sysconfig
import time
from pathlib import Path

import psutil
import pytest

# Debian keeps PostgreSQL's server programs off the PATH.
PATH = os.pathsep.join(
    [
        sysconfig.get_path("scripts"),
        os.environ["PATH"],
        *map(str, Path("/usr/lib/postgresql").glob("*/bin")),
    ]
)


def program(name):
    return shutil.which(name, path=PATH) or pytest.skip(f"{name} is not installed")


def listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, seconds=60, what=None):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"no {what or condition.__name__} in {seconds} s"
        time.sleep(0.1)
    return value


class Service:
    """A process of ours, on a loopback port of its own if it has one. Use as a context manager."""

    def __init__(self, command, log, port=None, environment=None, **options):
        self.command = [program(command[0]), *map(str, command[1:])]
        self.log, self.port, self.options = log, port, {"cwd": log.parent} | options
        self.environment = {"PATH": PATH} | (environment or {})
        self.process = None

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *_):
        self.kill()

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, env=self.environment, stdout=log, stderr=log, **self.options
            )
        try:
            wait_for(self._has_started, 120, f"start of {self.command[0]}")
        except BaseException:
            self.kill()
            raise

    def _has_started(self):
        assert self.process.poll() is None, self.log.read_text()
        return self.is_ready()

    def is_ready(self):
        return not self.port or listens(self.port)

    def kill(self):
        """SIGKILL the process and all that it started."""
        if self.process and self.process.poll() is None:
            parent = psutil.Process(self.process.pid)
            parent.suspend()  # so that it starts no more
            for process in [*parent.children(recursive=True), parent]:
                with contextlib.suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
            wait_for(lambda: not self.port or not listens(self.port), 10, "closing of the port")
