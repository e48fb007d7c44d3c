"""Clients that stop halfway, for tests and benchmarks. Each stalls until its block ends."""

import socket
import ssl
from contextlib import ExitStack, contextmanager

import httpx
import psutil


@contextmanager
def stalled(count, method, url, headers, begun=b"", certificate_authority=None):
    """Connections that send a request's head and `begun`, and then neither send nor read."""
    url = httpx.URL(url)
    fields = {"Host": url.netloc.decode()} | headers
    lines = [f"{method} {url.raw_path.decode()} HTTP/1.1", *map(": ".join, fields.items())]
    tls = ssl.create_default_context(cafile=certificate_authority)
    with ExitStack() as opened:
        connections = []
        for _ in range(count):
            connection = opened.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            connection.settimeout(60)
            connection.connect(("127.0.0.1", url.port))
            if url.scheme == "https":
                secure = tls.wrap_socket(connection, server_hostname=url.host)
                connection = opened.enter_context(secure)
            connection.sendall("\r\n".join([*lines, "", ""]).encode() + begun)
            connections.append(connection)
        yield connections


def ratings_that_never_arrive(count, study, **options):
    headers = {
        "Authorization": "Bearer 0000-0000-0000-0000",
        "Content-Type": "application/json",
        "Content-Length": "150",
    }
    return stalled(count, "POST", f"{study.link}api/trials/1/rating", headers, b"{", **options)


def uploads_that_never_arrive(count, study, **options):
    headers = _token(study) | {
        "Content-Type": "multipart/form-data; boundary=x",
        "Content-Length": "100000000",
    }
    return stalled(count, "POST", _address(study, "images/"), headers, b"--x\r\n", **options)


def downloads_that_nobody_reads(count, study, path, **options):
    return stalled(count, "GET", _address(study, path), _token(study), **options)


@contextmanager
def hanging(service):
    """Its port still takes connections, and nothing answers them."""
    process = psutil.Process(service.process.pid)
    process.suspend()
    try:
        yield
    finally:
        process.resume()


def _address(study, path):
    return f"{study.api.base_url}{study.path}{path}"


def _token(study):
    return {"Authorization": study.api.headers["Authorization"]}
