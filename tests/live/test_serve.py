"""`intricacy serve` as a user meets it."""

import os
import re
import signal
import subprocess

import httpx
import psutil
import pytest

from tests.live.processes import wait_for
from tests.live.server import INTRICACY, Server

pytestmark = pytest.mark.live


def family(server):
    """The server's processes, once it answers."""
    httpx.get(f"{server.url}/admin/login/", timeout=60).raise_for_status()
    process = psutil.Process(server.process.pid)
    return [process, *process.children(recursive=True)]


def all_ended(processes):
    def ended(process):
        try:
            return process.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return wait_for(lambda: all(map(ended, processes)), 20, "end of every process")


def test_first_start_and_ctrl_c(server):
    processes = family(server)
    listening = {
        connection.laddr.ip
        for process in processes
        for connection in process.net_connections()
        if connection.status == psutil.CONN_LISTEN
    }
    assert listening == {"127.0.0.1"}

    with httpx.Client(follow_redirects=True, timeout=60) as browser:
        assert "/login/" not in browser.get(server.sign_in_link).url.path
    with httpx.Client(base_url=server.url, follow_redirects=True, timeout=60) as browser:
        assert "/login/" in browser.get("/").url.path
        form = {
            "username": "researcher",
            "password": re.search(r"shown only now: (\S+)", server.output)[1],
            "csrfmiddlewaretoken": browser.cookies["csrftoken"],
        }
        assert "/login/" not in browser.post("/admin/login/", data=form).url.path

    second = subprocess.run(
        [INTRICACY, "serve", "--port", str(server.port)],
        env=server.environment,
        capture_output=True,
        text=True,
        timeout=60,
    )
    assert second.returncode == 1
    assert f"Port {server.port} is in use" in second.stderr

    os.killpg(server.process.pid, signal.SIGINT)  # as a terminal does
    assert server.process.wait(20) == 0
    assert all_ended(processes)
    assert "Traceback" not in server.output
    assert {path.name for path in server.log.parent.iterdir()} == {"data", "server.log"}


def test_a_killed_server_leaves_nothing_behind_and_restarts_with_the_same_account(tmp_path):
    with Server(tmp_path) as server:
        processes = family(server)
        link = server.sign_in_link
        server.process.kill()
        assert all_ended(processes)
        server.process.wait()

        server.start()
        assert "password" not in server.output
        with httpx.Client(follow_redirects=True, timeout=60) as browser:
            assert "/login/" not in browser.get(link).url.path


KNOCK_WHILE_NO_WORKER_ANSWERS = """
import gc
from kombu.transport.sqlalchemy import Channel
from intricacy_web.celery import send_sweep
gc.disable()
for _ in range(5):
    send_sweep()
[(engine, _)] = Channel._engines.values()
print(engine.pool.checkedout())
"""


def test_waking_a_busy_worker_uses_up_no_connections(tmp_path):
    held = Server(tmp_path).manage("shell", "--no-imports", "-c", KNOCK_WHILE_NO_WORKER_ANSWERS)
    assert int(held) == 0
