"""Between the web server and Django: a request waits for its client outside its lane.

Granian gives each request a thread, which blocks until the body has come and the reply has gone.
Threads are cheap and turns are few, so a stalled client holds the one and never the other.
"""

import io
import json
from collections.abc import Iterable, Iterator
from typing import Any, cast
from wsgiref.types import InputStream, StartResponse, WSGIApplication, WSGIEnvironment

from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.http import FileResponse, HttpResponseBase

from intricacy_web.operations.lanes import Turn, new_lanes

FILE_BLOCK_BYTES = 128 * 1024


class Handler(WSGIHandler):
    """Django, with the client's own address where throttles look for it."""

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> HttpResponseBase:
        if settings.BEHIND_PROXY and (forwarded := environ.get("HTTP_X_FORWARDED_FOR")):
            # Our proxy wrote the last entry. Any before it are the client's own claims.
            environ["REMOTE_ADDR"] = forwarded.rpartition(",")[2].strip()
        return super().__call__(environ, start_response)


class Gateway:
    def __init__(self, django: WSGIApplication) -> None:
        self.django, self.lanes = django, new_lanes()

    def __call__(self, environ: WSGIEnvironment, start_response: StartResponse) -> Iterable[bytes]:
        lane = next(lane for lane in self.lanes.values() if lane.serves(environ["PATH_INFO"]))
        turn = Turn(lane)
        length, most = int(environ.get("CONTENT_LENGTH") or 0), settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if length > most:
            # Not read ahead: Django first decides whether this person may send so much.
            environ["wsgi.input"] = io.BufferedReader(_Upload(environ["wsgi.input"], turn), most)
        elif length:
            body = environ["wsgi.input"].read(length)
            if len(body) < length:
                return _refuse(start_response, "400 Bad Request", "The request was cut short.")
            environ["wsgi.input"] = io.BytesIO(body)
        try:
            turn.take(lane.patience)
        except TimeoutError:
            return _refuse(start_response, "503 Unavailable", "The server is busy. Try again.")
        try:
            return _detached(cast(HttpResponseBase, self.django(environ, start_response)), turn)
        finally:
            turn.pause()


def _detached(response: Any, turn: Turn) -> Iterable[bytes]:
    """The reply in a form that can be sent without the turn."""
    if isinstance(response, FileResponse):
        response.block_size = FILE_BLOCK_BYTES
        return response
    if response.streaming:
        return _Stream(response, turn)
    content = response.content
    response.close()
    return [content]


def _refuse(start_response: StartResponse, status: str, detail: str) -> list[bytes]:
    start_response(status, [("Content-Type", "application/json"), ("Cache-Control", "no-store")])
    return [json.dumps({"detail": detail}).encode()]


class _Upload(io.RawIOBase):
    def __init__(self, body: InputStream, turn: Turn) -> None:
        self._body, self._turn = body, turn

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        self._turn.pause()
        try:
            received = self._body.read(len(buffer))
        finally:
            self._turn.take()
        buffer[: len(received)] = received
        return len(received)


class _Stream(Iterator[bytes]):
    """Each chunk is made in a turn of its own, so no cursor may stay open from one to the next."""

    def __init__(self, response: Any, turn: Turn) -> None:
        self._response, self._turn = response, turn
        self._chunks: Iterator[bytes] = iter(response)

    def __next__(self) -> bytes:
        self._turn.take()
        try:
            return next(self._chunks)
        finally:
            self._turn.pause()

    def close(self) -> None:
        self._turn.take()
        try:
            self._response.close()
        finally:
            self._turn.end()
