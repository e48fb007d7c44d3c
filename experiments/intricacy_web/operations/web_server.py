"""The web server: Granian, running Django in a process for each core."""

import ipaddress
import multiprocessing
import os
import socket
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db import connections
from granian import Granian
from granian.constants import HTTPModes, Interfaces
from granian.log import LogLevels

from intricacy.errors import InputError
from intricacy_web.operations import schema
from intricacy_web.operations.children import exit_with_parent
from intricacy_web.participant_key import participant_key

# Each thread holds a database connection, and PostgreSQL allows 100 by default.
MAX_PROCESSES = 4
THREADS = 4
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
        schema.migrate()
        participant_key()  # made now, before several processes could each make their own
        # This process will have threads, which makes forking it unsafe.
        multiprocessing.set_start_method("spawn", force=True)

    def run(self) -> None:
        """Serve until interrupted. There is no access log: it would hold people's addresses."""
        connections.close_all()
        Granian(
            "intricacy_web.wsgi:application",
            address=self.host,
            port=self.port,
            interface=Interfaces.WSGI,
            http=HTTPModes.http1,
            websockets=False,
            workers=min(os.cpu_count() or 1, MAX_PROCESSES),
            blocking_threads=THREADS,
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


def _load_application() -> Callable[..., Any]:
    exit_with_parent()
    from django.urls import get_resolver

    from intricacy_web.wsgi import application

    get_resolver().reverse_dict  # noqa: B018 - imports the views now, not in someone's request
    return application
