"""oTree's saved ratings per second, on the PostgreSQL that Intricacy has just used."""

import asyncio
import html
import re
import shutil
import time
from pathlib import Path

import aiohttp

from benchmarks.harness import peer_python
from tests.live.processes import Service, free_port
from tests.live.production import Production


def otree_throughput(production: Production, people: int, seconds: float) -> tuple[int, float]:
    """The rows stored, and the seconds that it took."""
    otree = peer_python("otree", ["otree==6.0.15", "psycopg2-binary"]).with_name("otree")
    project = production.folder / "otree"
    shutil.copytree(Path(__file__).with_name("otree_project"), project)
    (project / "_static").mkdir()
    environment = {
        "DATABASE_URL": production.environment["DATABASE_URL"],
        "OTREE_PRODUCTION": "1",
        "PATH": str(otree.parent),
    }
    port = free_port()
    with Service([otree, "prodserver", f"127.0.0.1:{port}"], project / "log", port, environment):
        elapsed = asyncio.run(_rate(f"http://127.0.0.1:{port}", people, seconds))
    return production.sql("SELECT count(*) FROM rating_rating")[0][0], elapsed


async def _rate(url: str, people: int, seconds: float) -> float:
    async with aiohttp.ClientSession(url) as http:
        wanted = {"session_config_name": "rating", "num_participants": people}
        session = await (await http.post("/api/sessions", json=wanted)).json()
        reply = await http.get(f"/api/sessions/{session['code']}", json={})
        details = await reply.json(content_type=None)
        sockets = []
        for participant in details["participants"]:
            page = await (await http.get(f"/InitializeParticipant/{participant['code']}")).text()
            [path] = re.findall(r'id="otree-live" data-socket-url="(.*?)"', page)
            sockets.append(await http.ws_connect(html.unescape(path)))

        start = time.perf_counter()

        async def keep_rating(socket: aiohttp.ClientWebSocketResponse) -> None:
            position = 0
            while time.perf_counter() - start < seconds:
                position += 1
                await socket.send_json({"position": position, "rating": 50.0})
                await socket.receive_json(timeout=60)

        await asyncio.gather(*map(keep_rating, sockets))
        return time.perf_counter() - start
