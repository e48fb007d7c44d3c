"""Lanes and turns, with a stand-in for Django that does what each test needs."""

import io
import threading

import pytest
from django.db import connections
from django.http import FileResponse, HttpResponse, StreamingHttpResponse
from django.urls import resolve, reverse

from intricacy_web.operations.gateway import Gateway
from intricacy_web.operations.lanes import Lane, new_lanes


def in_a_thread(work):
    """As the server does: a turn replaces its thread's database connection."""
    outcome = []
    thread = threading.Thread(target=lambda: outcome.append(work()))
    thread.start()
    thread.join()
    return outcome[0]


def single_file(respond):
    """A gateway with one turn in all, and a function that says whether that turn is free."""
    gateway = Gateway(lambda environ, start: start("200 OK", []) or respond(environ))
    lane = Lane("", width=1, patience=0)
    gateway.lanes = {"all": lane}

    def is_free():
        try:
            lane.give_back(lane.take(0))
        except TimeoutError:
            return False
        return True

    return gateway, is_free


def call(gateway, body=None, length=0):
    statuses = []
    environ = {"PATH_INFO": "/", "CONTENT_LENGTH": str(length), "wsgi.input": body}
    reply = gateway(environ, lambda status, _: statuses.append(int(status[:3])))
    return statuses[0], reply


@pytest.mark.parametrize(
    ("path", "lane"),
    [
        ("/s/abc/api/trials/3/rating", "ratings"),
        ("/s/abc/api/trials/3/image", "pictures"),
        ("/s/abc/api/trials/3/failure", "pictures"),
        ("/s/abc/api/plates/2", "pictures"),
        (("studies:thumbnail", 1, 2), "pictures"),
        (("studies:image", 1, 2), "pictures"),
        (("studies:plate", 1, 2), "pictures"),
        ("/api/studies/1/images/2/file/", "pictures"),
        (("participation:study", "abc"), "visits"),
        ("/s/abc/api/withdraw", "visits"),
        (("health-part", "database"), "visits"),
        (("health-part", "storage"), "probes"),
        (("exports:download", 1, "archive.zip"), "downloads"),
        ("/api/studies/1/exports/ratings.csv", "downloads"),
        (("exports:index", 1), "pages"),
        (("admin:login",), "pages"),
    ],
)
def test_each_kind_of_request_has_its_lane(path, lane):
    if isinstance(path, tuple):
        path = reverse(path[0], args=path[1:])
    resolve(path)
    assert next(name for name, each in new_lanes().items() if each.serves(path)) == lane


@pytest.mark.parametrize("length", [100, 6_000_000])
def test_a_body_is_awaited_without_a_turn(length):
    free_while_reading = []

    class Body(io.BytesIO):
        def read(self, size):
            free_while_reading.append(is_free())
            return super().read(size)

    def echo(environ):
        body = environ["wsgi.input"].read(length)
        return HttpResponse(b"without a turn" if is_free() else body)

    gateway, is_free = single_file(echo)
    sent = bytes(range(100)) * (length // 100)
    assert in_a_thread(lambda: call(gateway, Body(sent), length)) == (200, [sent])
    assert set(free_while_reading) == {True}
    assert is_free()


def test_a_large_body_is_not_read_before_django_wants_it():
    gateway, _ = single_file(lambda _: HttpResponse("no"))
    body = io.BytesIO(bytes(6_000_000))
    in_a_thread(lambda: call(gateway, body, 6_000_000))
    assert body.tell() == 0


def test_half_a_form_never_reaches_django():
    gateway, _ = single_file(lambda _: pytest.fail("called"))
    assert call(gateway, io.BytesIO(b"consent=I agr"), 100)[0] == 400


def test_a_reply_is_made_in_a_turn_and_sent_without_one():
    def chunks():
        for _ in range(2):
            yield b"free" if is_free() else b"held"

    def read():
        _, reply = call(gateway)
        received = [(chunk, is_free()) for chunk in reply]
        reply.close()
        return received

    gateway, is_free = single_file(lambda _: StreamingHttpResponse(chunks()))
    assert in_a_thread(read) == [(b"held", True)] * 2
    gateway, is_free = single_file(lambda _: FileResponse(io.BytesIO(b"file")))
    assert in_a_thread(read) == [(b"file", True)]


def test_a_request_that_gets_no_turn_is_told_to_try_again_and_leaves_the_queue():
    gateway, is_free = single_file(lambda _: HttpResponse())
    held = gateway.lanes["all"].take(0)
    assert call(gateway)[0] == 503
    gateway.lanes["all"].give_back(held)
    assert is_free()


def test_a_failure_gives_the_turn_back():
    def attempt():
        with pytest.raises(ZeroDivisionError):
            call(gateway)

    gateway, is_free = single_file(lambda _: 1 / 0)
    in_a_thread(attempt)
    assert is_free()


def test_threads_share_their_lanes_connection():
    used = []
    gateway, _ = single_file(lambda _: used.append(connections["default"]) or HttpResponse())
    for _ in range(2):
        in_a_thread(lambda: call(gateway))
    assert used[0] is used[1] is not connections["default"]
