"""Clients and stores that stall hold up nobody else. `benchmarks.load` has the times."""

import io
import select

import httpx
import numpy as np
import pytest
from PIL import Image

from intricacy_web.participation.simulation import SimulatedParticipant, VisitClient
from tests.live import stalls
from tests.live.faults.scenario import IMAGES
from tests.live.faults.setups import QUICK
from tests.live.researcher import RemoteStudy, researcher_api
from tests.live.server import Server
from tests.live.services import S3

pytestmark = pytest.mark.live

DETAILS = {
    "response_ms": 900,
    "shown_width": 160,
    "shown_height": 120,
    "pixel_ratio": 1,
    "lost_focus": False,
}


@pytest.fixture(scope="module")
def s3(tmp_path_factory):
    with S3(tmp_path_factory.mktemp("s3")) as running:
        yield running


@pytest.fixture(scope="module")
def api(tmp_path_factory, s3):
    server = Server(tmp_path_factory.mktemp("stalls"), **s3.settings, **QUICK)
    with server, researcher_api(server) as client:
        yield client


@pytest.fixture(scope="module")
def study(api):
    return RemoteStudy(api, IMAGES[:4], screening="off")


@pytest.fixture
def person(study):
    """Someone who sends nothing twice, so that any request that is held up fails the test."""
    with httpx.Client(timeout=30) as http:
        yield SimulatedParticipant(VisitClient(http, study.link, patience=0))


def noise(seed):
    png = io.BytesIO()
    pixels = np.random.default_rng(seed).integers(0, 256, (512, 512, 3), "u1")
    Image.fromarray(pixels).save(png, "PNG", compress_level=0)
    return png.getvalue()


@pytest.fixture(scope="module")
def large_study(api):
    """Its archive is more than a connection's buffers hold."""
    large = RemoteStudy(api, [(f"{seed}.png", noise(seed)) for seed in range(11)])
    large.settled()
    return large


def test_requests_that_never_arrive(study, person):
    with stalls.ratings_that_never_arrive(200, study), stalls.uploads_that_never_arrive(40, study):
        person.take_part()
        assert study.get("").status_code == 200
    assert len(person.client.acknowledged) == 4


def test_downloads_that_nobody_reads(large_study, person):
    with stalls.downloads_that_nobody_reads(50, large_study, "exports/archive.zip") as downloads:
        assert {download.recv(12) for download in downloads} == {b"HTTP/1.1 200"}
        person.take_part()
        assert len(large_study.get("exports/archive.zip").content) > 8_000_000
    assert len(person.client.acknowledged) == 4


def test_a_store_that_hangs(s3, study, person):
    client, positions = person.client, person.begin()
    image = f"{client.api}trials/{positions[0]}/image"
    bearer = {"Authorization": f"Bearer {client.code}"}
    with stalls.hanging(s3), stalls.stalled(100, "GET", image, bearer) as waiting:
        for position in positions:
            client.rate(position, 50, **DETAILS)
        assert len(study.table("participants")) >= 1
        answered, _, _ = select.select(waiting, [], [], 0)
        assert len(answered) < len(waiting)
    assert client.image(positions[0]).startswith(b"\x89PNG")
