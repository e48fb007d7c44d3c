"""The web server: Granian, running Django in a process for each core."""

import gc
import ipaddress
import multiprocessing
import os
import socket
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import django
from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from intricacy.errors import InputError
from intricacy_web.operations.children import exit_with_parent

MAX_PROCESSES = 4  # each has its own lanes, and so its own database connections
# Granian counts every open connection against this, and a browser holds several while it idles.
CONNECTIONS_PER_PROCESS = 4096

NEEDS_AN_ADDRESS = """To serve other computers, set INTRICACY_URL to the address that they will use:
  INTRICACY_URL=https://study.example.org   behind a proxy that provides HTTPS, or
  INTRICACY_URL=http://lab-computer:{port}   for plain HTTP on a lab's own network."""


@dataclass(frozen=True)
class WebServer:
    host: str
    port: int

    @property
    def url(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return settings.PUBLIC_URL or f"http://{host}:{self.port}"

    def prepare(self) -> None:
        """Refuse an unsafe or impossible start, and bring the stored data up to date."""
        try:
            address = ipaddress.ip_address(self.host)
        except ValueError:
            raise InputError("--host takes an IP address, such as 127.0.0.1 or 0.0.0.0.") from None
        if not address.is_loopback and not settings.PUBLIC_URL:
            raise InputError(NEEDS_AN_ADDRESS.format(port=self.port))
        if not address.is_loopback and settings.DEBUG:
            raise InputError("Unset INTRICACY_DEBUG to serve other computers: it shows secrets.")
        # Granian shares its port, so a second server would start and take half the requests.
        if self._is_listening():
            raise InputError(f"Port {self.port} is in use. Free it, or choose another with --port.")
        # Not at the top: the server's processes import this module before Django is set up.
        from intricacy_web.operations import key_check, schema

        schema.migrate()
        key_check.settle_key()
        # This process will have threads, which makes forking it unsafe.
        multiprocessing.set_start_method("spawn", force=True)

    def run(self) -> None:
        """Serve until interrupted. There is no access log: it would hold people's addresses."""
        connections.close_all()
        _allow_many_connections()
        Granian(
            "intricacy",
            address=self.host,
            port=self.port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=min(os.cpu_count() or 1, MAX_PROCESSES),
            blocking_threads=CONNECTIONS_PER_PROCESS,  # started as needed; see `gateway`
            backpressure=CONNECTIONS_PER_PROCESS,
            respawn_failed_workers=True,
            workers_kill_timeout=3,
            log_level=LogLevels.error,
        ).serve(target_loader=_load_application, wrap_loader=False)

    def wait_until_listening(self) -> None:
        while not self._is_listening():
            time.sleep(0.05)

    def _is_listening(self) -> bool:
        host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(self.host, self.host)
        try:
            socket.create_connection((host, self.port), timeout=1).close()
        except OSError:
            return False
        return True


def _allow_many_connections() -> None:
    """Each is an open file, of which a process may have 256 on macOS and 1,024 on Linux."""
    if sys.platform != "win32":
        import resource

        allowed, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 2 * CONNECTIONS_PER_PROCESS
        if most != resource.RLIM_INFINITY:
            wanted = min(wanted, most)
        if 0 <= allowed < wanted:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, most))


def _load_application() -> Callable[..., Any]:
    exit_with_parent()
    django.setup(set_prefix=False)
    from django.urls import get_resolver

    from intricacy_web.operations.gateway import Gateway, Handler
    from intricacy_web.participant_key import participant_key

    get_resolver().reverse_dict  # noqa: B018 - imports the views now, not in someone's request
    with suppress(Exception):  # read now, no visit waits for the storage; if it is down, later
        participant_key()
    # A rating needs the interpreter a dozen times, and waits this long for each busy thread.
    sys.setswitchinterval(0.001)
    # What is loaded by now stays, and the requests that wait their turn are no garbage either.
    gc.freeze()
    gc.set_threshold(10_000)
    return Gateway(Handler())
