"""A limit on the size of the server's files stands in for a full disk: writes fail alike."""

import httpx
import psutil
import pytest

from intricacy_web.participation.simulation import SimulatedParticipant, VisitClient
from tests.live.faults.scenario import IMAGES
from tests.live.researcher import RemoteStudy, researcher_api

pytestmark = pytest.mark.live


def limit_files(server, size):
    parent = psutil.Process(server.process.pid)
    for process in [parent, *parent.children(recursive=True)]:
        process.rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))


def test_health_fails_for_as_long_as_ratings_do(server):
    with researcher_api(server) as api, httpx.Client(timeout=60) as http:
        client = VisitClient(http, RemoteStudy(api, IMAGES[:3]).link, patience=0)
        person = SimulatedParticipant(client)
        position = person.begin()[0]
        rating = person.judge(position, client.image(position))

        limit_files(server, 0)
        with pytest.raises(ConnectionError, match="status 500"):
            client.rate(position, **rating)
        for part in ["database", "storage"]:
            assert http.get(f"{server.url}/health/{part}/").status_code == 503

        limit_files(server, psutil.RLIM_INFINITY)
        client.rate(position, **rating)
        for part in ["database", "storage"]:
            assert http.get(f"{server.url}/health/{part}/").status_code == 200
