"""A strict S3 on loopback: its key may not list the bucket, and it refuses boto's checksums."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from intricacy.errors import InputError
from intricacy_web.operations.key_check import settle_key
from intricacy_web.studies.images.reading import LostFileError, read_file
from intricacy_web.studies.images.storage import store


class StrictS3(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"

    def respond(self):
        files, body = self.server.files, self.rfile.read(int(self.headers["Content-Length"] or 0))
        status, content = 200, b""
        if any("checksum" in name.lower() for name in self.headers):
            status = 501
        elif self.command in self.server.forbidden:
            status = 403
        elif self.command == "PUT":
            files[self.path] = body
        elif self.command == "DELETE":
            files.pop(self.path, None)
        elif self.path in files:
            content = files[self.path]
        else:
            status = 403  # Amazon says 404 only to those who may list the bucket
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.send_header("ETag", '"tag"')
        self.send_header("Connection", "close")
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(content)

    do_HEAD = do_GET = do_PUT = do_DELETE = respond  # noqa: N815

    def log_message(self, *_):
        pass


@pytest.fixture
def s3(another_key, settings, monkeypatch):
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    with ThreadingHTTPServer(("127.0.0.1", 0), StrictS3) as server:
        server.files, server.forbidden = {}, set()
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        options = {
            "bucket_name": "images",
            "endpoint_url": f"http://127.0.0.1:{server.server_port}",
            "region_name": "us-east-1",
            "access_key": "tests",
            "secret_key": "tests",
        }
        bucket = {"BACKEND": "intricacy_web.s3.Bucket", "OPTIONS": options}
        settings.STORAGES = settings.STORAGES | {"default": bucket}
        yield server
        server.shutdown()


def test_files_are_stored_and_a_lost_one_is_told_from_keys_that_were_revoked(s3):
    settle_key()
    assert list(s3.files) == ["/images/participant-key"]
    name = store("stimuli", b"pixels", ".png")
    assert read_file(name) == b"pixels"
    with pytest.raises(LostFileError):
        read_file("stimuli/other.png")

    s3.forbidden = {"HEAD", "GET"}
    with pytest.raises(FileNotFoundError):
        read_file(name)


@pytest.mark.parametrize("forbidden", [{"HEAD", "GET"}, {"HEAD", "GET", "PUT", "DELETE"}])
def test_a_bucket_that_may_not_be_read_is_explained_and_keeps_its_key(s3, forbidden):
    s3.files["/images/participant-key"] = b"someone's"
    s3.forbidden = forbidden
    with pytest.raises(InputError, match="the bucket images cannot be written and read back"):
        settle_key()
    assert s3.files == {"/images/participant-key": b"someone's"}
